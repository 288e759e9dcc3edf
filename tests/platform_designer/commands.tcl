# The commands that a component may call. Each checks its own arguments, and keeps what they say.

set module {}
set filesets {}
set interfaces {}
set owners {}
set stage 0

proc require {condition complaint} {
    if {![uplevel 1 [list expr $condition]]} {
        error $complaint
    }
}

# A script goes through these stages in order.
proc enter {name} {
    set wanted [lsearch {nothing package module filesets interfaces} $name]
    require {$wanted - $::stage in {0 1}} "wrong order: this is no place for $name"
    set ::stage $wanted
}

# Adds a property to a dictionary of them.
proc with_property {values rules name value} {
    require {[dict exists $rules $name]} "unknown property $name"
    require {![dict exists $values $name]} "$name is set twice"
    require {[{*}[dict get $rules $name] $value]} "$name cannot be $value"
    dict set values $name $value
}

proc known {what name known} {
    require {[dict exists $known $name]} "unknown $what $name"
    dict get $known $name
}

namespace eval component {}

proc component::package {args} {
    enter package
    require {[regexp {^require -exact qsys [0-9]+\.[0-9]+$} $args]} "unknown package: $args"
}

proc component::set_module_property {name value} {
    enter module
    set ::module [with_property $::module $::module_properties $name $value]
}

proc component::add_fileset {name kind callback display_name} {
    enter filesets
    require {$kind in $::fileset_kinds} "unknown kind of fileset $kind"
    require {![dict exists $::filesets $name]} "two filesets are named $name"
    require {$callback eq ""} "unknown callback $callback"
    dict set ::filesets $name [dict create kind $kind properties {} files {}]
}

proc component::set_fileset_property {fileset name value} {
    enter filesets
    set values [dict get [known fileset $fileset $::filesets] properties]
    set values [with_property $values {TOP_LEVEL identifier} $name $value]
    dict set ::filesets $fileset properties $values
}

proc component::add_fileset_file {copy kind source path {attribute ""}} {
    enter filesets
    require {[dict size $::filesets] > 0} "wrong order: a file comes before any fileset"
    require {$kind in $::file_kinds} "unknown kind of file $kind"
    require {$source eq "PATH"} "unknown source of a file $source"
    require {$attribute in {"" TOP_LEVEL_FILE}} "unknown attribute $attribute"
    require {[file pathtype $path] eq "relative"} "$path is not relative"
    require {[file isfile [file join $::folder $path]]} "missing file $path"
    set is_inside [expr {[file pathtype $copy] eq "relative" && ".." ni [file split $copy]}]
    require {$is_inside} "$copy lies outside the fileset"
    set latest [lindex [dict keys $::filesets] end]
    set folded [string tolower $copy]
    require {![dict exists $::filesets $latest files $folded]} "two files are named $copy"
    dict set ::filesets $latest files $folded [list $copy $kind $path $attribute]
}

proc component::add_interface {name type direction} {
    enter interfaces
    require {[identifier $name]} "an interface cannot be named $name"
    require {![dict exists $::interfaces $name]} "two interfaces are named $name"
    known "type or direction" [list $type $direction] $::properties
    dict set ::interfaces $name [dict create type $type side $direction values {} ports {}]
}

proc component::set_interface_property {interface name value} {
    enter interfaces
    set known [known interface $interface $::interfaces]
    set rules [dict get $::properties [list [dict get $known type] [dict get $known side]]]
    set values [with_property [dict get $known values] $rules $name $value]
    dict set ::interfaces $interface values $values
}

proc component::add_interface_port {interface name role direction width} {
    enter interfaces
    set known [known interface $interface $::interfaces]
    require {[identifier $name]} "a port cannot be named $name"
    require {![dict exists $::owners $name]} "port $name is in two interfaces"
    require {![dict exists $known ports $role]} "$interface has two ports for $role"
    require {$direction in {Input Output Bidir}} "unknown direction $direction"
    set rule {between 1 8192}
    if {[dict get $known type] ne "conduit"} {
        lassign [known role $role [dict get $::roles [dict get $known type]]] at_end rule
        set is_end [expr {[dict get $known side] eq "end"}]
        require {$direction ne "Bidir"} "$name has the wrong direction"
        require {($direction eq $at_end) == $is_end} "$name has the wrong direction"
    }
    require {[{*}$rule $width]} "$name cannot be $width bits wide"
    dict set ::owners $name $interface
    dict set ::interfaces $interface ports $role [list $name $direction $width]
}
