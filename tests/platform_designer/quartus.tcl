# Runs a .qip under a mock of Quartus, and prints each assignment with its path.
#
#     tclsh quartus.tcl NAME.qip

source [file join [file dirname [info script]] sandbox.tcl]

namespace eval qip {}

proc qip::file {verb args} {
    if {$verb ne "join"} {
        error "unknown command: file $verb"
    }
    ::file join {*}$args
}

proc qip::set_global_assignment {option name path} {
    if {$option eq "-name" && $name eq "VERILOG_MACRO"} {
        return [say $name $path]
    }
    set tests {
        VERILOG_FILE isfile SYSTEMVERILOG_FILE isfile VHDL_FILE isfile SDC_FILE isfile
        HEX_FILE isfile MIF_FILE isfile SEARCH_PATH isdirectory
    }
    if {$option ne "-name" || ![dict exists $tests $name]} {
        error "unknown assignment: $option $name"
    }
    if {![::file [dict get $tests $name] $path]} {
        error "missing file $path"
    }
    say $name $path
}

lassign $argv script
set child [sandbox [info commands ::qip::*]]
$child invokehidden set ::quartus(qip_path) [file dirname $script]
run $child $script
