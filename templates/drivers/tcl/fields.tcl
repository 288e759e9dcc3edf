# A type is a kind, a number of bits, and whatever else that kind needs. A field is a name, a byte
# address and the words of a type. It need not start or fill a word.

# Returns the words that hold these values, by address.
proc ::{{ name }}::Pack {values fields} {
    set words {}
    foreach value $values field $fields {
        set type [lassign $field name address]
        set bits [lindex $type 1]
        set raw [expr {[Encode $name $type $value] << ($address % 4 * 8)}]
        set end [expr {$address + ($bits + 7) / 8}]
        for {set at [expr {$address - $address % 4}]} {$at < $end} {incr at 4} {
            # Fields never overlap, so adding their bits merges them.
            dict incr words $at [expr {$raw & 0xffffffff}]
            set raw [expr {$raw >> 32}]
        }
    }
    return $words
}

proc ::{{ name }}::Fetch {device field} {
    set type [lassign $field name address]
    set bits [lindex $type 1]
    set first [expr {$address - $address % 4}]
    set raw 0
    for {set at $first} {$at < $address + ($bits + 7) / 8} {incr at 4} {
        set raw [expr {$raw | [Load $device $at] << (($at - $first) * 8)}]
    }
    return [Decode $type [expr {$raw >> ($address % 4 * 8)}]]
}

proc ::{{ name }}::Encode {name type value} {
    lassign $type kind bits
{%- if model.types.has_structs() || model.types.has_enums() || model.has_arrays() %}
    if {$kind in {Struct Array Enum}} {
        return [Encode$kind $name $type $value]
    }
{%- endif %}
    if {$kind eq "Float"} {
        return [EncodeFloat $name $bits $value]
    }
    if {$kind eq "Bool" && [string is boolean -strict $value]} {
        return [string is true $value]
    }
    # Tcl 8 would read 010 as eight.
    if {![regexp -nocase {^[-+]?(0|[1-9][0-9]*|0x[0-9a-f]+|0o[0-7]+|0b[01]+)$} $value]} {
        Fail VALUE "`$name` takes a whole number with no leading zero, not `$value`"
    }
    set raw [expr {$value & ((1 << $bits) - 1)}]
    if {[Decode $type $raw] != $value} {
        Fail VALUE "the value for `$name` does not fit its $bits-bit type"
    }
    return $raw
}

proc ::{{ name }}::EncodeFloat {name bits value} {
    if {![string is double -strict $value] || [regexp {^\s*[-+]?0[0-9]+\s*$} $value]} {
        Fail VALUE "`$name` takes a number with no leading zero, not `$value`"
    }
    if {[regexp -nocase {inf} $value]} {
        # `binary format` would give the largest finite number instead.
        if {$bits == 32} {
            return [expr {$value < 0 ? 0xff800000 : 0x7f800000}]
        }
    } elseif {![regexp -nocase {nan} $value]} {
        # From here on, a number rounds to infinity.
        if {abs(double($value)) >= ($bits == 32 ? 3.4028235677973366e38 : Inf)} {
            Fail VALUE "the value for `$name` does not fit its $bits-bit type"
        }
    }
    if {$bits == 32} {
        binary scan [binary format r $value] i raw
    } else {
        binary scan [binary format q $value] w raw
    }
    return [expr {$raw & ((1 << $bits) - 1)}]
}

# It ignores the bits above those of the type.
proc ::{{ name }}::Decode {type raw} {
    lassign $type kind bits
    set raw [expr {$raw & ((1 << $bits) - 1)}]
{%- if model.types.has_structs() || model.types.has_enums() || model.has_arrays() %}
    if {$kind in {Struct Array Enum}} {
        return [Decode$kind $type $raw]
    }
{%- endif %}
    if {$kind eq "Float"} {
        binary scan [binary format w [expr {wide($raw)}]] [expr {$bits == 32 ? "r" : "q"}] value
        return $value
    }
    return [expr {$kind eq "Signed" && $raw >> ($bits - 1) ? $raw - (1 << $bits) : $raw}]
}
{%- include "drivers/tcl/declared.tcl" %}
{%- if model.has_inputs() %}

# Words are written whole and may not read back, so every field that shares them must be given.
proc ::{{ name }}::PackNamed {given fields} {
    if {[llength $given] % 2} {
        Fail VALUE "give a name and a value for each argument"
    }
    set values {}
    set names {}
    foreach field $fields {
        dict set names [lindex $field 0] {}
    }
    foreach name [dict keys $given] {
        if {![dict exists $names $name]} {
            Fail VALUE "unknown argument `$name`: use [join [dict keys $names] {, }]"
        }
    }
    foreach name [dict keys $names] {
        if {![dict exists $given $name]} {
            Fail VALUE "argument `$name` is missing: each call gives them all"
        }
        lappend values [dict get $given $name]
    }
    return [Pack $values $fields]
}
{%- endif %}
{%- if model.reads_groups() %}

proc ::{{ name }}::FetchNamed {device fields} {
    set values {}
    foreach field $fields {
        dict set values [lindex $field 0] [Fetch $device $field]
    }
    return $values
}
{%- endif %}
{%- if model.work_sizes().is_some() %}

# Dimensions, items in a group, then global sizes, groups, local sizes and offsets by axis.
proc ::{{ name }}::WorkSizes {global_size local_size global_offset} {
    set dimensions [llength $global_size]
    if {$dimensions < 1 || $dimensions > 3} {
        Fail VALUE "an NDRange has 1 to 3 dimensions, not $dimensions"
    }
    if {[llength $local_size] != $dimensions || [llength $global_offset] ni [list 0 $dimensions]} {
        Fail VALUE "give a local size, and any offset, for each dimension"
    }
    set sizes [list $dimensions {{ model.neutral_sizes().join(" ") }}]
    for {set axis 0} {$axis < $dimensions} {incr axis} {
        set items [Encode global_size {Unsigned 32} [lindex $global_size $axis]]
        set group [Encode local_size {Unsigned 32} [lindex $local_size $axis]]
        if {$items == 0 || $group == 0 || $items % $group} {
            Fail VALUE "$items items cannot be cut into groups of $group"
        }
        lset sizes 1 [expr {[lindex $sizes 1] * $group}]
        lset sizes 2+$axis $items
        lset sizes 5+$axis [expr {$items / $group}]
        lset sizes 8+$axis $group
        if {[llength $global_offset]} {
            lset sizes 11+$axis [lindex $global_offset $axis]
        }
    }
    return $sizes
}
{%- endif %}
