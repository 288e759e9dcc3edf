//! Types, results and joined modules in each form of the datasheet, and in a stub.

use serde_json::{Value, json};

use super::{Output, drivers_fixture, list, number, read_with, text};
use crate::project::Project;

const JOINED: &str = r#"
name: t
kernels:
  - name: k
    module: core
    sources: core.v
    parameters: {WIDTH: 8, LABEL: "<b>`"}
    defines: {FAST: 1}
    handshake: busy
    args: [{name: a, type: u8}]
    results: [{name: r, type: u8}]
    connect: {clk: clock, rst: ~resetn, a: arg_a, r: result_r, ok: result_r_valid, pad: export}
pipes:
  - name: p
    type: u8
    packets: true
    check_framing: false
    from: axi_stream
    to: {kernel: k, protocol: axi_stream, uses_ready: false}
"#;
const CORE: &str = r#"
module core #(parameter WIDTH = 1, LABEL = "") (
  input clk, rst, start, p_tvalid, p_tlast, input [WIDTH-1:0] a, p_tdata,
  output [WIDTH-1:0] r, output busy, ok, inout pad);
  assign {r, busy, ok} = {a, 1'b0, start};
endmodule"#;

#[test]
fn the_json_lists_types_results_offsets_and_inits() {
    let json = Output::of(&drivers_fixture("typed")).json;
    let field = |name, offset| json!({"name": name, "description": "", "type": "i13", "offset": offset, "bits": 13});
    let iq = json!({
        "name": "iq", "description": "", "kind": "struct", "bits": 29, "type": null,
        "fraction_bits": null, "fields": [field("x", 0), field("y", 16)], "values": null,
    });
    assert_eq!(json["types"][3], iq);
    assert_eq!(json["types"][1]["values"][0], json!({"name": "falling", "value": "-3"}));
    assert_eq!(
        [&json["types"][2]["fraction_bits"], &json["bus"]["errors"]],
        [&json!(8), &json!(true)]
    );
    let scale = &json["kernels"][0]["args"][1];
    assert_eq!(
        json!([scale["byte_address"], scale["offset"], scale["init"]]),
        json!([130, 2, "0x180"])
    );
    let result = json!({
        "name": "last_y", "description": "", "type": "i13", "uses_valid": false,
        "byte_address": 0x100, "port": null,
    });
    assert_eq!(json["kernels"][0]["results"][1], result);
}

#[test]
fn every_form_shows_how_a_module_is_joined() {
    let project = Project::new();
    project.write("t.yaml", JOINED).write("core.v", CORE).run("generate t.yaml -o out").exits(0);
    let json: Value = serde_json::from_str(&project.read("out/t.json")).unwrap();
    let (kernel, pipe) = (&json["kernels"][0], &json["pipes"][0]);
    assert_eq!(json!([kernel["handshake"], kernel["exports"]]), json!(["busy", ["k_pad"]]));
    assert_eq!(kernel["parameters"][0], json!({"name": "WIDTH", "value": "8"}));
    assert_eq!(json["defines"], json!([{"name": "FAST", "value": "1"}]));
    assert_eq!(kernel["connect"][1], json!({"port": "rst", "value": "!k_k_resetn"}));
    assert_eq!(list(&json["ports"]).last().unwrap()["direction"], "inout");
    let end = json!([pipe["check_framing"], pipe["to"]["protocol"], pipe["to"]["uses_ready"]]);
    assert_eq!(end, json!([false, "axi_stream", false]));

    let page = project.read("out/t.html");
    for words in [
        "<code>busy</code>",
        ">!k_k_resetn<",
        ">inout<",
        "pass unchecked",
        "kernel, AXI4-Stream, no ready",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(
        page.contains("&#60;b&#62;") && page.contains("Read <code>r</code> at <code>0x88</code>")
    );
    let map = project.run("map t.yaml").exits(0).text;
    insta::assert_snapshot!(&map[map.find("Pipes").unwrap()..]);
}

#[test]
fn the_map_and_the_page_list_each_type() {
    let output = Output::of(&drivers_fixture("typed"));
    let map =
        output.project.write("t.yaml", drivers_fixture("typed")).run("map t.yaml").exits(0).text;
    let map =
        map.split("\nPorts of").next().unwrap().lines().filter(|line| !line.contains("work size"));
    insta::assert_snapshot!(Vec::from_iter(map).join("\n"));
    let page = output.project.read("out/typed.html");
    let row =
        r##"[75:18]</td><td class="name">taps</td><td class="value"><a href="#type-iq">iq[2]</a>"##;
    for words in [row, "Volts per count.", "SLVERR", ">cfg.gain<", "1.5 (0x180)"] {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn a_stub_says_where_each_field_is() {
    let spec = drivers_fixture("typed").replace("ndrange: true", "handshake: ap_ctrl_hs");
    let spec = spec.replace("{name: copy, type: config}", "{name: copy, type: 'iq[40]'}");
    let stub = Output::of(&spec).project.read("out/stubs/echo.v");
    insta::assert_snapshot!(&stub[stub.find(");").unwrap()..]);
}

#[test]
#[ignore = "needs systemrdl-compiler"]
fn the_systemrdl_has_a_field_for_each_leaf_and_encodes_enums() {
    let nodes =
        read_with("rdl/elaborate.py", "rdl", &[Output::of(&drivers_fixture("typed"))]).remove(0);
    let find = |path: &str| {
        let has_path = |node: &&Value| node["path"] == format!("typed.{path}");
        list(&nodes).iter().find(has_path).unwrap_or_else(|| panic!("no {path}"))
    };
    let fields = [
        ("echo.arg_scale.scale", "0x80 16 12 rw 0x180"),
        ("echo.arg_cfg_23_0.mode", "0xa0 8 3 rw 0x0"),
        ("echo.arg_cfg_23_0.padding_24", "0xa0 24 2 rw 0x0"),
        ("echo.arg_cfg_23_0.taps_0_x_5_0", "0xa0 26 6 rw 0x0"),
        ("echo.arg_cfg_55_24.taps_0_y", "0xa4 10 13 rw 0x0"),
        ("echo.result_copy_31_0.gain", "0xd0 4 12 r 0x0"),
        ("shared.global_origin.y", "0x308 16 13 rw 0x2"),
        ("shared.global_slopes.slopes_1", "0x310 4 4 rw 0xd"),
    ];
    for (path, expected) in fields {
        let node = find(path);
        let (address, access) = (number(&node["address"]), text(&node["sw"]));
        let found = format!(
            "{address:#x} {} {} {access} {}",
            node["lsb"],
            node["bits"],
            text(&node["reset"])
        );
        assert_eq!(found, expected, "{path}");
    }
    assert_eq!(find("echo.arg_state.state")["encode"], json!({"idle": 0, "run": 1, "hold": 5}));
    assert_eq!(
        find("shared.global_slopes.slopes_1")["encode"],
        json!({"falling": 13, "rising": 2})
    );
    assert!(
        text(&find("echo.result_copy_31_0.gain")["description"])
            .ends_with("8 fraction bits. Volts per count.")
    );
}
