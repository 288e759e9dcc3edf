//! The values of the C macros, as the compiler reads them, against literal addresses.

use super::{C_WARNINGS, core_spec, project, succeeds};

/// Each line is a macro and its value, or `-` if it must not exist.
fn check(spec: &str, header: &str, table: &str) {
    let tests = table.trim().lines().map(|line| match line.trim().split_once(' ').unwrap() {
        (name, "-") => format!("#ifdef {name}\n#error {name}\n#endif\n"),
        (name, value) => format!("typedef char is_{name}[{name} == {value} ? 1 : -1];\n"),
    });
    let project = project();
    project.write("spec.yaml", spec).run("generate spec.yaml -o out").exits(0);
    project.write("t.c", format!("#include \"{header}\"\n{}", String::from_iter(tests)));
    succeeds(&project, &format!("gcc -std=c99 -fsyntax-only {C_WARNINGS} -Iout/include t.c"));
}

#[test]
#[ignore = "needs gcc"]
fn version_5_has_intels_names() {
    let table = "
        CSR_VERSION_NUMBER 5
        KERNEL_REGISTER_MAP_DONE_OFFSET 1
        KERNEL_REGISTER_MAP_BUSY_OFFSET 2
        KERNEL_REGISTER_MAP_RUNNING_OFFSET 15
        KERNEL_REGISTER_MAP_DONE_MASK 0x2
        KERNEL_REGISTER_MAP_BUSY_MASK 0x4
        KERNEL_REGISTER_MAP_RUNNING_MASK 0x8000
        MIX_REGISTER_MAP_OFFSET 0
        MIX_REGISTER_MAP_STATUS_REG 0
        MIX_REGISTER_MAP_START_REG 0x8
        MIX_REGISTER_MAP_FINISHCOUNTER_REG 0x30
        MIX_REGISTER_MAP_ARG_ARG_FLAG_REG 0x80
        MIX_REGISTER_MAP_ARG_ARG_FLAG_MASK 0xff
        MIX_REGISTER_MAP_ARG_ARG_TYPE_REG 0x81
        MIX_REGISTER_MAP_ARG_ARG_TYPE_SIZE 2
        MIX_REGISTER_MAP_ARG_ARG_TYPE_MASK 0xffff00
        MIX_REGISTER_MAP_ARG_ARG_TYPE_0_REG -
        MIX_REGISTER_MAP_ARG_ARG_BIAS_REG 0x83
        MIX_REGISTER_MAP_ARG_ARG_BIAS_SIZE 8
        MIX_REGISTER_MAP_ARG_ARG_BIAS_MASK -
        MIX_REGISTER_MAP_ARG_ARG_BIAS_0_REG 0x83
        MIX_REGISTER_MAP_ARG_ARG_BIAS_0_SIZE 5
        MIX_REGISTER_MAP_ARG_ARG_BIAS_0_MASK 0xffffffffff000000
        MIX_REGISTER_MAP_ARG_ARG_BIAS_1_REG 0x88
        MIX_REGISTER_MAP_ARG_ARG_BIAS_1_SIZE 3
        MIX_REGISTER_MAP_ARG_ARG_BIAS_1_MASK 0xffffff
        MIX_REGISTER_MAP_ARG_ARG_BIAS_2_REG -
        MIX_REGISTER_MAP_ARG_ARG_WIDE_2_MASK 0xffffffffffffffff
        MIX_REGISTER_MAP_ARG_ARG_WIDE_3_REG 0xb0
        MIX_REGISTER_MAP_ACL_C_WORDS_PIPE_CHANNEL_DATA_REG 0xc8
        MIX_REGISTER_MAP_ACL_C_WORDS_PIPE_CHANNEL_DATA_SIZE -
        MIX_REGISTER_MAP_ACL_C_WORDS_PIPE_CHANNEL_VALID_REG 0xd0
        MIX_REGISTER_MAP_ACL_C_SUMS_PIPE_CHANNEL_DATA_REG 0xd8
        MIX_REGISTER_MAP_ACL_C_SUMS_PIPE_CHANNEL_READY_REG 0xe0
        DIRECT_REGISTER_MAP_OFFSET 0x100
        DIRECT_REGISTER_MAP_START_REG 0x108
        DIRECT_REGISTER_MAP_WORKGROUPDIMENSION_REG 0x138
        DIRECT_REGISTER_MAP_NUMGROUPS0_REG 0x14c
        DIRECT_REGISTER_MAP_GLOBALOFFSET2_REG 0x178
        DIRECT_REGISTER_MAP_ACL_C_SPENT_PIPE_CHANNEL_READY_REG -
        TAP_REGISTER_MAP_START_REG -
        FED_REGISTER_MAP_ARG_ARG_COUNT_REG 0x380
        CORE_GLOBAL_TRIM_REG 0x808
        CORE_GLOBAL_TABLE_SIZE 1024
        CORE_PIPE_MAILBOX_IN_DATA_REG 0xc18
        CORE_PIPE_MAILBOX_IN_VALID_REG 0xc20
        CORE_PIPE_MAILBOX_OUT_DATA_REG 0xc28
        CORE_PIPE_MAILBOX_OUT_READY_REG 0xc30";
    check(&project().read("core.yaml"), "register_map_offsets.h", table);
}

#[test]
#[ignore = "needs gcc"]
fn older_versions_move_them() {
    let older = [(3, "-", "0x160", "0x15c"), (4, "0x128", "0x178", "0x170")];
    for (version, counter, argument, offset) in older {
        let table = format!(
            "CSR_VERSION_NUMBER {version}
             DIRECT_REGISTER_MAP_START_REG 0x100
             DIRECT_REGISTER_MAP_FINISHCOUNTER_REG {counter}
             DIRECT_REGISTER_MAP_GLOBALOFFSET2_REG {offset}
             DIRECT_REGISTER_MAP_ARG_ARG_CYCLES_REG {argument}"
        );
        let spec = core_spec(&project(), &format!("version: {version}"));
        check(&spec, "kernel_headers/direct_register_map.h", &table);
    }
}

#[test]
#[ignore = "needs gcc"]
fn intels_macro_wins_if_one_of_ours_has_its_name() {
    let spec = "{name: t, kernels: [name: t_global_g], globals: [{name: g_register_map_status, type: u8}]}";
    let table = "T_GLOBAL_G_REGISTER_MAP_STATUS_REG 0\nT_GLOBAL_G_REGISTER_MAP_STATUS__REG 0x108";
    check(spec, "register_map_offsets.h", table);
}
