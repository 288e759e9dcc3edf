{%- if model.types.has_structs() %}

proc ::{{ name }}::EncodeStruct {name type value} {
    variable STRUCTS
    if {[catch {dict size $value}]} {
        Fail VALUE "`$name` takes a name and a value for each field, not `$value`"
    }
    set raw 0
    foreach {field offset inner} $STRUCTS([lindex $type 2]) {
        if {![dict exists $value $field]} {
            Fail VALUE "field `$field` of `$name` is missing"
        }
        set raw [expr {$raw | [Encode $name.$field $inner [dict get $value $field]] << $offset}]
        dict unset value $field
    }
    if {[dict size $value]} {
        Fail VALUE "`$name` has no field `[lindex [dict keys $value] 0]`"
    }
    return $raw
}

proc ::{{ name }}::DecodeStruct {type raw} {
    variable STRUCTS
    foreach {field offset inner} $STRUCTS([lindex $type 2]) {
        dict set value $field [Decode $inner [expr {$raw >> $offset}]]
    }
    return $value
}
{%- endif %}
{%- if model.has_arrays() %}

proc ::{{ name }}::EncodeArray {name type value} {
    lassign $type kind bits length element
    if {[catch {llength $value} found] || $found != $length} {
        Fail VALUE "`$name` takes a list of $length, not `$value`"
    }
    set raw 0
    for {set index 0} {$index < $length} {incr index} {
        set item [Encode "$name\[$index\]" $element [lindex $value $index]]
        set raw [expr {$raw | $item << ($index * $bits / $length)}]
    }
    return $raw
}

proc ::{{ name }}::DecodeArray {type raw} {
    lassign $type kind bits length element
    for {set index 0} {$index < $length} {incr index} {
        lappend value [Decode $element [expr {$raw >> ($index * $bits / $length)}]]
    }
    return $value
}
{%- endif %}
{%- if model.types.has_enums() %}

proc ::{{ name }}::EncodeEnum {name type value} {
    variable ENUMS
    lassign $type kind bits enum base
    if {[dict exists $ENUMS($enum) $value]} {
        set value [dict get $ENUMS($enum) $value]
    } elseif {[regexp {^[[:alpha:]]} $value]} {
        Fail VALUE "`$name` has no value `$value`: use [join [dict keys $ENUMS($enum)] {, }]"
    }
    return [Encode $name [list $base $bits] $value]
}

proc ::{{ name }}::DecodeEnum {type raw} {
    variable ENUMS
    lassign $type kind bits enum base
    set found [Decode [list $base $bits] $raw]
    dict for {word number} $ENUMS($enum) {
        if {$number == $found} {
            return $word
        }
    }
    return $found
}
{%- endif %}
