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
        ("u8", "records.npy", "no plain numbers"),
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
