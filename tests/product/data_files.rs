//! Values from decimal text and `.npy`. NumPy wrote the arrays in `tests/cases/data-files`, and
//! `savetxt.csv`.

use crate::project::{Project, Run};

#[test]
fn a_txt_file_needs_its_format_and_the_error_gives_the_fix() {
    let project = Project::case("decimal-txt");
    let stored = project.read("t.yaml");
    let refusal = project.run("sim t.yaml").exits(1).says("error[E507]").says("t.yaml:6:");
    refusal.says("add `format: decimal` to this step, or `format: hex` to read it as earlier");
    let with =
        |format: &str| stored.replace("samples.txt", &format!("samples.txt, format: {format}"));
    project.write("t.yaml", with("hex")).run("sim t.yaml --cycles 1").exits(0);
    project.write("t.yaml", with("decimal")).run("sim t.yaml --cycles 1").exits(1).says("got 10 ");
    project.edit("t.yaml", "16, 592, 4096", "10, 250, 1000").run("sim t.yaml --cycles 1").exits(0);
}

fn run(project: &Project, command: &str, ty: &str, steps: &str) -> Run {
    let spec = format!(
        "name: t
kernels: [{{name: k, memories: [{{name: m, data_width: 32, address_width: 8}}]}}]
pipes: [{{name: p, type: {ty}, from: avalon_st, to: avalon_st}}]
tests: [{{name: t, steps: [{steps}]}}]"
    );
    project.write("t.yaml", spec).run(&format!("{command} t.yaml"))
}

#[test]
fn every_step_takes_values_from_every_kind_of_file() {
    let files = [
        "savetxt.csv, column: value",
        "excel.csv, column: Spannung (µV)",
        "excel-unicode.tsv, column: 1",
        "int16.npy",
        "big-int64.npy",
        "float16.npy",
        "big-float32-row.npy",
        "table.npy, column: 1",
        "fortran.npy, column: 1",
    ];
    let project = Project::case("data-files");
    for ty in ["i12", "i200", "f32"] {
        let (memory, data) =
            (format!("kernel: k, memory: m, address: 0, type: {ty}"), "data: [10, -250, 1000]");
        let steps = files.map(|file| {
            format!(
                "send: {{pipe: p, file: {file}}}, expect: {{pipe: p, {data}}}, \
                 send: {{pipe: p, {data}}}, expect: {{pipe: p, file: {file}}}, \
                 load: {{{memory}, data: [0, 0, 0]}}, load: {{{memory}, file: {file}}}, \
                 compare: {{{memory}, {data}}}, compare: {{{memory}, file: {file}}}"
            )
        });
        run(&project, "sim --cycles 1", ty, &steps.join(", ")).exits(0);
    }
    let extremes = [
        ("bool", "bool.npy", "true, false"),
        ("u64", "uint64.npy", "0xffff_ffff_ffff_ffff"),
        ("f64", "floats.npy", "0.1, .nan, -.inf, 1.6069380442589903e60"),
    ];
    for (ty, file, data) in extremes {
        let steps = format!("send: {{pipe: p, file: {file}}}, expect: {{pipe: p, data: [{data}]}}");
        run(&project, "sim --cycles 1", ty, &steps).exits(0);
    }
}

#[test]
fn an_array_that_does_not_fit_is_refused_with_its_cause() {
    let project = Project::case("data-files");
    let whole = std::fs::read(project.path("int16.npy")).unwrap();
    let with_shape = |shape: &str| {
        let header = format!("{{'descr': '<i2', 'fortran_order': False, 'shape': {shape}}}");
        [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat()
    };
    project
        .write("short.npy", &whole[..whole.len() - 1])
        .write("text.npy", "1, 2")
        .write("empty.npy", with_shape("(0, 3)"))
        .write("vast.npy", with_shape("(4294967296, 4294967296)"))
        .write("deep.npy", with_shape(&"(".repeat(5000)))
        .write("long.npy", b"\x93NUMPY\x02\0\xff\xff\xff\xff{");
    let cases = [
        ("i8", "int16.npy", "at index 1: `-250` does not fit `i8`"),
        ("i64", "uint64.npy", "does not fit `i64`"),
        ("u8", "floats.npy", "at index 0: `0.1` does not fit"),
        ("f32", "floats.npy", "at index 3"),
        ("i12", "table.npy", "has the shape (3, 2), so the step needs `column`"),
        ("i12", "table.npy, column: 2", "no column 2"),
        ("i12", "table.npy, column: a", "has no titles"),
        ("i12", "table.npy, column: -1", "`column` cannot be `-1`"),
        ("u8", "cube.npy", "is not a table"),
        ("f32", "complex.npy", "no plain numbers, but `<c8`"),
        ("u8", "records.npy, column: b", "has no one field named `b`"),
        ("i12", "short.npy", "has 5 bytes of values, but its header specifies 6"),
        ("u8", "text.npy", "is not a NumPy array"),
        ("u8", "empty.npy", "holds no values"),
        ("u8", "vast.npy", "header that cannot be read"),
        ("u8", "deep.npy", "header that cannot be read"),
        ("u8", "long.npy", "header that cannot be read"),
    ];
    for (ty, file, words) in cases {
        run(&project, "check", ty, &format!("send: {{pipe: p, file: {file}}}"))
            .exits(1)
            .says(words);
    }
}

const TYPES: &str = "
types:
  - {name: mode, type: i3, values: {idle: 0, none: 1, back: -2}}
  - {name: gain, type: i12, fraction_bits: 4}
  - {name: iq, fields: [{name: x, type: i13}, {name: y, type: gain, offset: 16}]}
  - {name: item, fields: [{name: m, type: mode}, {name: taps, type: 'u4[2]'}, {name: a, type: iq}]}
  - {name: twin, fields: [{name: idle, type: mode}, {name: back, type: mode}]}
";

/// Runs `sim` on a file for each case, or else `check`.
fn typed(project: &Project, command: &str, cases: &[(&str, &str, &str)]) -> Run {
    let (mut pipes, mut steps) = (String::new(), String::new());
    for (index, (ty, file, data)) in cases.iter().enumerate() {
        pipes += &format!("{{name: p{index}, type: '{ty}', from: avalon_st, to: avalon_st}},");
        steps += &format!(
            "send: {{pipe: p{index}, file: {file}}}, expect: {{pipe: p{index}, data: [{data}]}},"
        );
    }
    let spec = format!("name: t{TYPES}pipes: [{pipes}]\ntests: [{{name: t, steps: [{steps}]}}]");
    project.write("t.yaml", spec).run(&format!("{command} t.yaml"))
}

#[test]
fn structs_arrays_enums_and_fixed_point_come_from_every_kind_of_file() {
    let project = Project::case("data-files");
    project
        .write(
            "titled.csv",
            "time,A.y,a.x,taps[1],taps[0],m\n0.1,1.5,-1,2,1,back\n0.2,-0.03,7,15,0,1\n",
        )
        .write("bare.csv", "back,1,2,-1,1.5\nnone,0,15,7,-0.03\n")
        .write("german.csv", "m;taps[0];taps[1];a.x;a.y\nback;1;2;-1;1,5\nnone;0;15;7;-0,03\n")
        .write("comment.csv", "# y x\n1.5 -1\n")
        .write("remark.csv", "# two numbers\n-1 1.5\n")
        .write("pandas.csv", ",0,1\n0,1,2\n1,3,4\n")
        .write("indexed.csv", "t[1],t[0]\n2,1\n4,3\n")
        .write("counting.csv", "0,1\n3,4\n")
        .write("names.csv", "idle\nnone\n-2\n")
        .write("state.csv", "state\nback\n")
        .write("gains.csv", "gain\n0.03125\n0.09375\n-128\n1e1\n")
        .write("packed.hex", "c0fff90e")
        .write("signed.bin", [0xe8, 0xff]);
    let items = "0xc0fff90e, 0x3f81";
    let cases = [
        ("item", "titled.csv", items),
        ("item", "bare.csv", items),
        ("item", "german.csv", items),
        ("item", "items.npy", items),
        ("item", "items-aligned.npy", items),
        ("item", "packed.hex", "{m: back, taps: [1, 2], a: {x: -1, y: 1.5}}"),
        ("iq", "comment.csv", "0x181fff"),
        ("iq", "remark.csv", "0x181fff"),
        ("u4[2]", "pandas.csv", "0x21, 0x43"),
        ("u4[2]", "indexed.csv", "0x21, 0x43"),
        ("u4[2]", "counting.csv", "0x10, 0x43"),
        ("u4[2][3]", "blocks.npy", "0x543210, 0xba9876"),
        ("i12[2]", "table.npy", "[0, 10], [1, -250], [2, 1000]"),
        ("i12[2]", "fortran.npy", "[0, 10], [1, -250], [2, 1000]"),
        ("mode", "names.csv", "idle, none, back"),
        ("mode", "state.csv, column: state", "back"),
        ("mode", "items.npy, column: m", "back, none"),
        ("gain", "gains.csv", "0, 0.125, -128, 10"),
        ("gain", "items.npy, column: a.y", "1.5, 0"),
        ("gain", "signed.bin", "-1.5"),
    ];
    typed(&project, "sim --cycles 1", &cases).exits(0);
}

#[test]
fn a_table_that_does_not_match_its_type_is_refused_with_the_row_and_the_field() {
    let project = Project::case("data-files");
    let tables = [
        ("iq", "x,y\n1,2\n3,200\n", "d.csv:3: for field `y`, `200` does not fit `gain`"),
        ("iq", "x,y\n1.5,2\n", "d.csv:2: for field `x`, `1.5` does not fit `i13`"),
        ("iq", "x,y\n1,2\n,4\n", "d.csv:3: for field `x`, the cell is empty"),
        ("iq", "x,z\n1,2\n", "d.csv:1: no column has the title `y`"),
        ("iq", "i,q\n1,2\n", "no column has the title `x`"),
        ("iq", "x,y,y\n1,2,3\n", "two columns have the title `y`"),
        ("iq", "1,2,3\n", "this table has 3 columns and no titles, but `iq` needs 2"),
        ("iq", "1,,\n", "this table has 1 column and no titles"),
        ("iq", "1\n2\n", "this table has 1 column and no titles"),
        ("iq", "x;y\n1;1.234\n", "`1.234` may be 1.234 or 1234"),
        ("u4[2]", "t[0],t[1],t[2]\n1,2,3\n", "column `t[2]` is no part of `u4[2]`"),
        ("u4[2]", "1,16\n", "for element `[1]`, `16` does not fit `u4`"),
        ("twin", "idle,back\nidle,none\n", "this row may be titles or values"),
        (
            "twin",
            "idle,idle\nidle,bakc\n",
            "d.csv:2: for field `back`, `bakc` is not a value of enum `mode`",
        ),
        ("mode", "idle\n3\n", "d.csv:2: `3` is not a value of enum `mode`"),
        ("mode", "idel\nback\n", "`idel` may be a title, or a mistyped value of `mode`"),
        ("mode", "idel\n1\n", "`idel` may be a title, or a mistyped value of `mode`"),
        ("gain", "1,5\n", "`1,5` may be one number or several"),
        ("gain", "nan\n", "`nan` does not fit `gain`"),
    ];
    for (ty, text, words) in tables {
        typed(project.write("d.csv", text), "check", &[(ty, "d.csv", "0x0")]).exits(1).says(words);
    }
    let others = [
        (
            "iq",
            "table.npy, column: 0",
            "`column` picks one number from each row, and `iq` needs several",
        ),
        ("iq", "items.npy", "is structured, and no column has the title `x`"),
        ("iq", "table.npy", "at index 1: for field `y`, `-250.0` does not fit `gain`"),
        ("i12[3]", "int16.npy", "has the shape (3), but `i12[3]` needs a row of 3 numbers"),
        ("u4[3][2]", "blocks.npy", "has the shape (2, 3, 2)"),
        ("mode", "int16.npy", "at index 0: `10` is not a value of enum `mode`"),
        ("mode", "items.npy", "has 6 fields, so the step needs `column`"),
    ];
    for (ty, file, words) in others {
        typed(&project, "check", &[(ty, file, "0x0")]).exits(1).says(words);
    }
}
