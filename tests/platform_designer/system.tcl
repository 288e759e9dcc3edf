# A mock of qsys-script, for a system of a clock, a JTAG host and one component. It fails if
# a connection does not fit or is missing.
#
#     tclsh system.tcl NAME_hw.tcl SYSTEM.tcl

set here [file dirname [info script]]
source [file join $here sandbox.tcl]
source [file join $here rules.tcl]
source [file join $here commands.tcl]

# Each component's interfaces, with their types and directions.
set catalog {
    clock_source {
        clk_in {clock end}
        clk_in_reset {reset end}
        clk {clock start}
        clk_reset {reset start}
    }
    altera_jtag_avalon_master {clk {clock end} clk_reset {reset end} master {avalon start}}
}
set instances {}
set connections {}
set exports {}
set driven {}

proc type_of {endpoint} {
    lassign [split $endpoint .] instance interface
    known interface $interface [known instance $instance $::instances]
}

namespace eval system {}

proc system::add_instance {name component} {
    dict set ::instances $name [known component $component $::catalog]
}

proc system::add_connection {from to} {
    set type [lindex [type_of $from] 0]
    set fits [expr {[type_of $from] eq "$type start" && [type_of $to] eq "$type end"}]
    require {$fits} "$from cannot drive $to"
    dict set ::connections $from/$to {}
    lappend ::driven $to
}

proc system::set_connection_parameter_value {connection name value} {
    known connection $connection $::connections
    say $name $connection $value
}

proc system::add_interface {name type direction} {
    dict set ::exports $name [list $type [known direction $direction {sink end source start}]]
}

proc system::set_interface_property {name property endpoint} {
    require {$property eq "EXPORT_OF"} "unknown property $property"
    require {[known export $name $::exports] eq [type_of $endpoint]} "$name is not like $endpoint"
    lappend ::driven $endpoint
}

proc system::save_system {path} {
    dict for {instance interfaces} $::instances {
        dict for {interface type} $interfaces {
            if {$type in {{clock end} {reset end} {avalon end}}} {
                require {"$instance.$interface" in $::driven} "nothing drives $instance.$interface"
            }
        }
    }
    say saved $path
}

# These concern only Intel's own software and IP.
foreach command {package create_system set_project_property set_instance_parameter_value} {
    interp alias {} ::system::$command {} list
}

lassign $argv component script
set folder [file dirname $component]
run [sandbox [info commands ::component::*]] $component
dict set catalog [dict get $module NAME] [dict map {_ interface} $interfaces {
    list [dict get $interface type] [dict get $interface side]
}]
run [sandbox [info commands ::system::*]] $script
