# Drives core.yaml. The clients in the other languages make the same calls.

source link.tcl
source out/host/core.tcl

set master [claim_service master [lindex [get_service_paths master] 0] test]
set is_gone 0
set fails_writes 0

proc read32 {address} {
    if {$::is_gone} {
        return -1
    }
    return [master_read_32 $::master [expr {0x40000 + $address}] 1]
}

proc write32 {address word} {
    if {$::fails_writes} {
        error "the write failed" {} {TEST BUS}
    }
    master_write_32 $::master [expr {0x40000 + $address}] $word
}

proc connect {} {
    return [core::connect read32 write32 -timeout Inf -keep_waiting {::tcl::mathop::> 60}]
}

proc step {name} {
    puts "step $name"
}

proc same {found right} {
    if {$found != $right} {
        error "found $found, not $right"
    }
}

proc raises {kind script} {
    same [catch {uplevel 1 $script} message options] 1
    same "[lindex [dict get $options -errorcode] 1]: $message" "$kind: $message"
}

proc mix_args {{factor -3}} {
    return [dict create \
        flag 1 \
        type $factor \
        bias [expr {0x0102030405060708 + 0}] \
        self -1.5 \
        class -2 \
        wide [expr {-(1 << 202) + 0x55}] \
        ratio 0.1 \
        buffer [expr {0xfedcba9876543210 + 0}]]
}

proc finish_run {ip word factor} {
    core::write_pipe_words $ip $word
    same [core::read_pipe_sums $ip] [expr {$word * $factor + 0x0102030405060708}]
}

proc launches {ip} {
    step out_of_range
    set wide [expr {1 << 202}]
    foreach wrong [list {type 4096} {type -4097} "wide $wide" {type 010} {flag 2} {other 1} type] {
        raises VALUE {core::launch_mix $ip {*}[mix_args] {*}$wrong}
    }
    raises VALUE {core::launch_mix $ip type 1}
    foreach wrong {0x10000000000 -1 1.5 {} {[exit]}} {
        raises VALUE {core::write_pipe_level $ip $wrong}
    }
    foreach wrong {1e39 1e999 one} {
        raises VALUE {core::write_global_gain $ip $wrong}
    }

    foreach {name factor} {"first launch" -3 "same launch" -3 "changed launch" 4095} {
        step $name
        core::launch_mix $ip {*}[mix_args $factor] flag true
        step run
        same [core::read_args_mix $ip] [mix_args $factor]
        finish_run $ip -0x100000000 $factor
        same [core::wait_mix $ip] 1
    }

    step queue
    raises TIMEOUT {
        for {set queued 0} {1} {incr queued} {
            core::launch_mix $ip {*}[mix_args [expr {$queued + 1}]]
        }
    }
    raises TIMEOUT {core::wait_mix $ip}
    for {set run 1} {$run <= $queued} {incr run} {
        finish_run $ip 10 $run
    }
    same [core::wait_mix $ip] $queued
    same [core::wait_mix $ip] 0
    step "$queued queued"
}

proc pipes {ip} {
    step tries
    same [core::try_read_pipe_sums $ip] ""
    same [core::try_write_pipe_words $ip 7] 1
    same [core::try_write_pipe_words $ip 8] 0
    step blocked
    raises TIMEOUT {core::read_pipe_sums $ip}
    raises TIMEOUT {core::write_pipe_words $ip 8}
    core::set_args_mix $ip {*}[mix_args 2]
    core::start_mix $ip
    same [core::wait_mix $ip] 1
    same [core::try_read_pipe_sums $ip] [expr {14 + 0x0102030405060708}]

    step "no control"
    core::set_args_tap $ip step 5
    core::set_args_fed $ip count 0xbeef
    core::write_pipe_level $ip 0x12ffffffff
    step latest
    same [core::read_args_fed $ip] {count 48879}
    same [core::read_pipe_raised $ip] 0x1300000004
    step "every word"
    foreach phase {1 2} {
        core::set_args_dial $ip phase $phase
    }
}

proc unbuffered_runs {ip} {
    step range
    raises VALUE {core::set_ndrange_direct $ip 12 5}
    raises VALUE {core::set_ndrange_direct $ip {65536 65536} {65536 65536}}
    core::set_ndrange_direct $ip {12 10} {4 2} {0x70 0x90}
    step "far range"
    if {[catch {core::set_ndrange_direct $ip {12 10} {4 2} {0x70 0x100000090}}]} {
        step "too far"
    }
    step "many runs"
    foreach cycles {20 21 22 23 24} {
        core::launch_direct $ip cycles $cycles
    }
    same [core::wait_direct $ip] 5
    same [core::read_pipe_spent $ip] 110
}

proc shared_registers {ip} {
    step globals
    same [core::read_global_trim $ip] -2
    same [core::read_global_gain $ip] 1.5
    core::write_global_trim $ip -1024
    core::write_global_gain $ip -Inf
    same [core::read_global_trim $ip] -1024
    same [core::read_global_gain $ip] -Inf
    step table
    set table 0
    for {set index 0} {$index < 1024} {incr index} {
        set table [expr {$table | ($index % 251) << (8 * $index)}]
    }
    core::write_global_table $ip $table
    step "table again"
    same [core::read_global_table $ip] $table
}

proc failures {ip} {
    step failures
    set ::is_gone 1
    raises VERSION {core::wait_mix $ip}
    raises FLAG {core::read_pipe_sums $ip}
    set ::is_gone 0
    set ::fails_writes 1
    raises BUS {core::set_args_tap $ip step 6}
    set ::fails_writes 0
    step retry
    core::set_args_tap $ip step 5

    step reconnect
    core::launch_direct $ip cycles 4
    while {[core::read_pipe_spent $ip] != 114} {}
    set later [connect]
    core::launch_direct $later cycles 5
    same [core::wait_direct $later] 2
}

step connect
if {[catch connect ip options]} {
    set steps {{CRAGEN VERSION} "wrong version" {CRAGEN LAYOUT} "wrong layout"}
    step [dict get $steps [dict get $options -errorcode]]
    exit
}
launches $ip
pipes $ip
unbuffered_runs $ip
shared_registers $ip
failures $ip

step last
set ip [core::connect_master $master 0x40000 -timeout Inf]
if {"board" in $argv} {
    core::launch_mix $ip {*}[mix_args]
    core::launch_direct $ip cycles 1
    core::launch_direct $ip cycles 1
    core::reset $ip
    same [core::wait_direct $ip] 0
    same [core::wait_mix $ip] 0
    same [core::read_global_trim $ip] -2
    same [core::read_args_mix $ip] [mix_args]
} else {
    core::write_pipe_mailbox $ip no
    same [core::read_pipe_mailbox $ip] 0
}
raises VALUE {core::configure $ip -timeout}
core::configure $ip -timeout 0
raises TIMEOUT {core::read_pipe_sums $ip}
