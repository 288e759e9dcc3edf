# Runs a script under a mock of System Console. Each access is a line on standard output, and
# a read takes its answer from standard input.
#
#     tclsh console.tcl SCRIPT.tcl

fconfigure stdout -buffering line

proc get_service_paths {type} {
    dict get {master /devices/board/master} $type
}

proc claim_service {type path library} {
    set ::claims(/channels/$library) [list $type $path]
    return /channels/$library
}

proc close_service {type claim} {
    unset ::claims($claim)
}

proc master_read_32 {claim address count} {
    if {![info exists ::claims($claim)] || $count != 1} {
        error "cannot read $count words through $claim"
    }
    puts "read [expr {$address + 0}]"
    format 0x%08x [gets stdin]
}

proc master_write_32 {claim address word} {
    if {![info exists ::claims($claim)]} {
        error "cannot write through $claim"
    }
    puts "write [expr {$address + 0}] [expr {$word + 0}]"
}

source [lindex $argv 0]
