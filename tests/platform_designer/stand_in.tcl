# Runs a component under a mock of Platform Designer, which fails on anything that it does not know.
#
#     tclsh stand_in.tcl NAME_hw.tcl FOLDER
#
# It prints what the component declares, a fact to a line with tabs between the fields. Like
# Platform Designer, it gathers a copy of each fileset, in FOLDER/<kind>.

set here [file dirname [info script]]
source [file join $here sandbox.tcl]
source [file join $here rules.tcl]
source [file join $here commands.tcl]
source [file join $here validate.tcl]

proc gather {destination} {
    dict for {_ fileset} $::filesets {
        set set_kind [dict get $fileset kind]
        say top $set_kind [dict get $fileset properties TOP_LEVEL]
        foreach file [dict values [dict get $fileset files]] {
            lassign $file copy kind path
            set target [file join $destination $set_kind $copy]
            file mkdir [file dirname $target]
            # `file copy` would copy a link, and not what it leads to.
            set from [open [file join $::folder $path] rb]
            set to [open $target wb]
            fcopy $from $to
            close $from
            close $to
            say file $set_kind $copy $kind $path
        }
    }
}

proc report_interfaces {} {
    dict for {name interface} $::interfaces {
        say interface $name [dict get $interface type] [dict get $interface side]
        dict for {property value} [dict get $interface values] {
            say property $name $property $value
        }
        dict for {role port} [dict get $interface ports] {
            say port $name $role {*}$port
        }
    }
}

lassign $argv script destination
set folder [file dirname $script]
run [sandbox [info commands ::component::*]] $script
validate $script
say description [dict get $module DESCRIPTION]
gather $destination
report_interfaces
