//! `ports: intel`

use cragen::Design;
use cragen::sim::{Circuit, Engine, Model};

use crate::project::Project;

const SPEC: &str = "
name: t
ports: intel
kernels: [name: k]
pipes:
  - {name: InPipe, type: u8, packets: true, from: avalon_st, to: k}
  - {name: OutPipe, type: u8, from: k, to: {protocol: avalon_st, uses_valid: false}}
  - {name: through, type: u8, from: axi_stream, to: {protocol: avalon_st, prefix: tx}}
";

fn shell(spec: &str) -> Model {
    Model::of_shell(&Design::parse(spec, "t.yaml").unwrap(), Engine::Embedded).unwrap()
}

#[test]
fn streams_take_the_long_names_unless_they_have_a_prefix() {
    let (intel, plain) = (shell(SPEC), shell(&SPEC.replace("intel", "plain")));
    let renamed = [
        ("InPipe_in_data", "avm_channel_id_acl_c_InPipe_pipe_channel_read_data"),
        ("InPipe_in_endofpacket", "avm_channel_id_acl_c_InPipe_pipe_channel_read_endofpacket"),
        ("OutPipe_out_ready", "avm_channel_id_acl_c_OutPipe_pipe_channel_write_ready"),
        ("OutPipe_out_underflow", "avm_channel_id_acl_c_OutPipe_pipe_channel_write_underflow"),
        ("through_in_tvalid", "avm_channel_id_acl_c_through_pipe_channel_read_tvalid"),
    ];
    for (short, long) in renamed {
        assert_eq!(intel.port(long).unwrap().is_input(), plain.port(short).unwrap().is_input());
        assert!(intel.port(short).is_err() && plain.port(long).is_err(), "{short}");
    }
    for same in ["tx_data", "k_k_InPipe_data"] {
        assert!(intel.port(same).is_ok() && plain.port(same).is_ok(), "{same}");
    }
    assert!(plain.port("freeze").is_err() && plain.port("device_exception_bus").is_err());
}

#[test]
fn freeze_stops_nothing_and_no_exception_is_raised() {
    let model = shell(SPEC);
    let port = |name| model.port(name).unwrap();
    let mut circuit = Circuit::new(&model).unwrap();
    (0..2).for_each(|_| circuit.tick().unwrap());
    for input in ["resetn", "freeze", "csr_ring_root_avs_read"] {
        circuit.set(port(input), 1);
    }
    (0..2).for_each(|_| circuit.tick().unwrap());
    circuit.settle().unwrap();
    assert_eq!(circuit.get(port("csr_ring_root_avs_readdatavalid")), Some(1));
    assert_eq!(circuit.get(port("device_exception_bus")), Some(0));
}

#[test]
fn a_design_passes_its_tests_under_either_names() {
    let project = Project::example("threshold");
    project.edit("threshold.yaml", "kernels:", "ports: intel\nkernels:");
    project.run("sim threshold.yaml --cycles 500").exits(0).never_says("skipped");
    project.write("t.yaml", SPEC).run("sim t.yaml --cycles 500").exits(0);
}

#[test]
fn a_clash_with_an_intel_port_name_is_an_error_with_a_location() {
    let project = Project::new();
    let long = "avm_channel_id_acl_c_InPipe_pipe_channel_read";
    project.write("t.yaml", SPEC.replace("prefix: tx", &format!("prefix: {long}")));
    project.run("check t.yaml").exits(1).says("two ports would be named").says("t.yaml:8:");
    project.write("t.yaml", SPEC.replace("name: t\n", "name: freeze\n"));
    project
        .run("check t.yaml")
        .exits(1)
        .says("both a module and one of its ports")
        .says("t.yaml:2:");
}

#[test]
#[ignore = "needs verilator, iverilog and yosys"]
fn it_lints_clean_even_in_a_shell_of_wires() {
    let wires =
        "{name: w, ports: intel, pipes: [{name: p, type: u8, from: avalon_st, to: avalon_st}]}";
    let project = Project::new().with_tools();
    project.write("t.yaml", SPEC).write("w.yaml", wires);
    project.run("lint t.yaml w.yaml").exits(0).says("verilator: clean").says("yosys: clean");
}
