//! `cragen schema`, as Python's jsonschema applies it.

use std::collections::BTreeSet;
use std::fs;

use cragen::Design;
use serde_json::{Value, json};

use super::{json_of, python};
use crate::project::{Project, files_in};

fn schema() -> Value {
    json_of(&mut Project::new().command("schema"), 0)
}

/// What the schema finds wrong with each spec.
fn schema_errors(specs: &[String]) -> Vec<Option<String>> {
    let project = Project::new();
    project.write("schema", schema().to_string()).write("specs", json!(specs).to_string());
    let mut validate = python("validate.py");
    validate.args([project.path("schema"), project.path("specs")]);
    let schema_errors: Vec<_> = serde_json::from_value(json_of(&mut validate, 0)).unwrap();
    assert_eq!(schema_errors.len(), specs.len());
    schema_errors
}

fn samples() -> Vec<Value> {
    serde_saphyr::from_str(include_str!("every_key.yaml")).unwrap()
}

/// It has the files that the samples name.
fn project_for_samples() -> Project {
    let project = Project::new();
    project.write("values.hex", "1");
    project.write("k.v", "module k #(parameter P = 0) (input a, output y); endmodule");
    project
}

/// The JSON pointer of everything below the root.
fn places(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(list) => (0..).map(|index: usize| index.to_string()).zip(list).collect(),
        _ => Vec::new(),
    };
    let below = |(key, child): (String, &Value)| {
        let rests = [String::new()].into_iter().chain(places(child));
        rests.map(move |rest| format!("/{key}{rest}"))
    };
    children.into_iter().flat_map(below).collect()
}

fn last_key(place: &str) -> &str {
    place.rsplit('/').next().unwrap()
}

/// Each key that the schema declares, with its own schema.
fn declared_keys(schema: &Value) -> Vec<(String, &Value)> {
    let is_key = |place: &String| {
        !place.contains("/allOf/") && place.rsplit('/').nth(1) == Some("properties")
    };
    let keys = places(schema).into_iter().filter(is_key);
    keys.map(|place| (last_key(&place).into(), schema.pointer(&place).unwrap())).collect()
}

fn replaced(spec: &Value, place: &str, value: Value) -> String {
    let mut spec = spec.clone();
    *spec.pointer_mut(place).unwrap() = value;
    spec.to_string()
}

#[test]
fn every_key_is_described_and_has_a_sample() {
    let sampled = Vec::from_iter(samples().iter().flat_map(places));
    for (key, schema) in declared_keys(&schema()) {
        assert!(schema["description"].as_str().unwrap().ends_with('.'), "{key}");
        assert!(sampled.iter().any(|place| last_key(place) == key), "no sample has `{key}`");
    }
}

#[test]
fn a_key_at_its_default_changes_no_verilog() {
    let project = project_for_samples();
    let verilog = |spec: &str| {
        let design = Design::parse(spec, project.path("t.yaml")).unwrap();
        design.generate(project.path("out")).unwrap();
        let files = fs::read_dir(project.path("out/rtl")).unwrap();
        BTreeSet::from_iter(files.map(|file| fs::read(file.unwrap().path()).unwrap()))
    };
    let schema = schema();
    let keys = declared_keys(&schema).into_iter();
    let defaults = keys.filter_map(|(key, schema)| Some((key, schema.get("default")?)));
    let samples = samples();
    for (key, default) in defaults {
        let stands_at = |spec: &Value| {
            let at_default = |place: &String| spec.pointer(place) == Some(default);
            places(spec).into_iter().filter(|place| last_key(place) == key).find(at_default)
        };
        let found = samples.iter().find_map(|spec| Some((spec, stands_at(spec)?)));
        let (spec, place) = found.unwrap_or_else(|| panic!("no sample has `{key}: {default}`"));
        let absent = replaced(spec, &place, Value::Null);
        assert!(verilog(&spec.to_string()) == verilog(&absent), "{key}");
    }
}

#[test]
#[ignore = "needs python3 with jsonschema and PyYAML"]
fn the_schema_and_the_reader_agree_on_any_value_in_any_place() {
    let project = project_for_samples();
    let values = json!([null, true, 0, 3, -1, 2000, 1u64 << 40, 1.5, "k", "a b", "0b1", "False", [], [1], {"x": 1}]);
    let mut specs = Vec::new();
    for sample in samples() {
        Design::parse(&sample.to_string(), project.path("t.yaml")).unwrap();
        for place in places(&sample) {
            let values = values.as_array().unwrap().iter();
            specs.extend(values.map(|value| replaced(&sample, &place, value.clone())));
        }
    }
    // The reader's messages for a value that is wrong whatever the rest of the spec says.
    let alone =
        ["]: expected ", "needs `", "unknown key", "unknown step", "not a valid name", "is empty"];
    let mut disagreements = Vec::new();
    for (spec, error) in specs.iter().zip(schema_errors(&specs)) {
        match (Design::parse(spec, project.path("t.yaml")), error) {
            (Ok(_), Some(error)) => disagreements.push(format!("{spec}\n{error}")),
            (Err(found), None) => {
                let found = found.to_string();
                let is_alone = |line: &&str| {
                    let is_choice = line.contains("` cannot be") && !line.contains("`0b1`");
                    // Only its type says whether a value is a list or a map, and only the module
                    // whether a latency of 0 is right.
                    line.starts_with("error")
                        && !line.contains(" for `")
                        && !line.contains(" for a module")
                        && (is_choice || alone.iter().any(|it| line.contains(it)))
                };
                disagreements
                    .extend(found.lines().find(is_alone).map(|line| format!("{spec}\n{line}")));
            }
            _ => {}
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n\n"));
}

#[test]
#[ignore = "needs python3 with jsonschema and PyYAML"]
fn every_spec_in_the_project_passes_and_so_does_unusual_yaml() {
    let read = |path| fs::read_to_string(path).unwrap();
    let files = files_in("specs", "yaml").into_iter().chain(files_in("tests", "yaml"));
    let mut specs = Vec::from_iter(files.map(read));
    specs.extend(crate::docs::blocks("yaml"));
    let project = Project::new();
    project.run("init x").exits(0);
    specs.push(project.read("x/x.yaml"));

    let unusual = [
        "{name: on, csr: , pipes: , kernels: [{name: no, args: [{name: y, type: i8192}]}]}",
        "{name: t, csr: {version: '4', data_width: 0o40, readback: 'true'}, kernels: [{name: k, base: 0X1_00}]}",
        "{name: t, pipes: [{name: p, type: u8, description: 5, from: avalon_mm, to: {protocol: avalon_streaming, uses_ready: true, ready_latency: 1}}]}",
        "{name: t, pipes: [{name: p, type: u8, from: axi_streaming, to: {protocol: avalon_mm_uses_ready, prefix: , kernel: }}]}",
        "{name: t, kernels: [&k {name: a, cluster: {latency: 1, iterations: -3}}, {<<: *k, name: b}]}",
        "{name: t, globals: [{name: a, type: f32, init: -2e-3}, {name: b, type: f64, init: '.NaN'}, {name: c, type: i200, init: '-0xf_ffff_ffff_ffff_ffff'}]}",
    ];
    for spec in unusual {
        Design::parse(spec, "t.yaml").unwrap();
        specs.push(spec.into());
    }
    for (spec, error) in specs.iter().zip(schema_errors(&specs)) {
        assert_eq!(error, None, "{spec}");
    }
}

#[test]
#[ignore = "needs python3 with jsonschema and PyYAML"]
fn ordinary_mistakes_are_reported_at_their_location() {
    let end = |end: &str| {
        (format!("pipes: [{{name: p, type: u8, from: csr, to: {end}}}]"), "$.pipes[0].to")
    };
    let step =
        |step: &str| (format!("tests: [{{name: a, steps: [{step}]}}]"), "$.tests[0].steps[0]");
    let kernel = |keys: &str| (format!("kernels: [{{name: k, {keys}}}]"), "$.kernels[0]");
    let mistakes = [
        ("kernel: []".into(), "$: Additional"),
        ("csr: {version: 6}".into(), "$.csr.version"),
        ("csr: {data_width: '0x30'}".into(), "$.csr.data_width"),
        ("csr: {bus: axi}".into(), "$.csr.bus"),
        ("board: {}".into(), "$.board"),
        kernel("args: [{name: a, type: u8193}]"),
        kernel("args: [{name: a, type: u0}]"),
        kernel("args: [{name: my-arg, type: u8}]"),
        kernel("args: [{name: a}]"),
        kernel("args: [{name: a, type: 'u8[]'}]"),
        kernel("connect: {a: {wires: w}}"),
        ("types: [{name: a, type: u8}]".into(), "$.types[0]"),
        kernel("downstream_stall: false"),
        kernel(&format!("module: {}", "m".repeat(101))),
        end("{protocol: csr, ready_latency: 1}"),
        end("{protocol: csr, prefix: x}"),
        end("{protocol: axi_stream, first_symbol_in_high_order_bits: true}"),
        end("{protocol: avalon_st, ready_latency: 65}"),
        end("{protocol: avalon_st, port: x}"),
        end("{protocol: avalon_st, kernel: k, ready_latency: 1}"),
        end("{kernel: k, uses_valid: false}"),
        end("{}"),
        step("{wait: k, idle: 1}"),
        step("sleep: 1"),
        step("send: {pipe: p}"),
        step("send: {pipe: p, data: 1, file: a.hex}"),
        step("send: {pipe: p, data: 1, format: hex}"),
        step("send: {pipe: p, data: [one two]}"),
        step("launch: {kernel: k, ndrange: {global_size: [1, 1, 1, 1]}}"),
    ];
    let specs = Vec::from_iter(mistakes.iter().map(|(keys, _)| format!("{{name: t, {keys}}}")));
    for ((spec, (_, place)), error) in specs.iter().zip(&mistakes).zip(schema_errors(&specs)) {
        assert!(error.as_ref().is_some_and(|error| error.starts_with(place)), "{spec}: {error:?}");
    }
}
