//! In a large design most parts are idle and get only the short test. Their bugs must still be
//! found.

use super::planted_bugs::model_of;
use super::self_test;
use crate::Design;
use crate::sim::self_test::sample::Sample;
use crate::sim::{DEFAULT_SEED, Engine, Model, Random};
use crate::testing::planted::with_bug;

const KERNEL: &str = "kernels: {name: k#, args: [{name: a, type: u8}]}";
const FROM_HOST: &str = "pipes: {name: p#, type: u8, from: csr, to: avalon_st}";
const TO_HOST: &str = "pipes: {name: p#, type: u8, from: avalon_st, to: csr}";
const PARTS: usize = 200;

fn design(part: &str, count: usize) -> Design {
    let (key, item) = part.split_once(": ").unwrap();
    let items = Vec::from_iter((0..count).map(|index| item.replace('#', &index.to_string())));
    Design::parse(&format!("{{name: t, {key}: [{}]}}", items.join(", ")), "t.yaml").unwrap()
}

/// In each case `#` stands for a part outside the sample. There is no random traffic to help.
fn assert_caught(part: &str, cases: &[(&str, &str, &str)]) {
    let design = design(part, PARTS);
    let Sample { kernels, pipes, .. } = Sample::draw(&design, 0, &mut Random::new(DEFAULT_SEED));
    let index = [kernels, pipes].concat().iter().rposition(|is_sampled| !is_sampled).unwrap();
    for &case in cases {
        let [right, wrong, words] =
            <[_; 3]>::from(case).map(|text| text.replace('#', &index.to_string()));
        let model = model_of(&design, &with_bug(&design, ["_registers", &right, &wrong]));
        let verdict = self_test(&design, &model, 0).expect_err(&wrong).to_string();
        assert!(verdict.contains(&words), "`{wrong}`: {verdict}");
    }
}

#[test]
fn bugs_in_a_kernel_outside_the_sample_are_caught() {
    assert_caught(
        KERNEL,
        &[
            ("k#_arg_a_q <= 8'd0", "k#_arg_a_q <= 8'd1", "`arg_a` of kernel `k#`"),
            ("k#_arg_a_q <= bus_writedata", "k#_arg_a_q <= ~bus_writedata", "of kernel `k#`"),
            ("|| k#_finished", "", "`kernel_irqs` is low"),
            (" k#_running,", " !k#_running,", "a read of the word"),
            ("{56'd0, k#_count}", "{56'd0, k0_count}", "a read of the word"),
            ("k#_clear = reading_q", "k#_clear = 1'b0", "`kernel_irqs` is high"),
        ],
    );
}

#[test]
fn bugs_in_a_pipe_outside_the_sample_are_caught() {
    let data = "pipe_p#_in_q <=";
    assert_caught(FROM_HOST, &[(&format!("{data} bus"), &format!("{data} ~bus"), "`p#_")]);
    assert_caught(
        TO_HOST,
        &[
            ("pipe_p#_out_q <= p#_to_host_data", "pipe_p#_out_q <= 8'd0", "a read of the word"),
            // Nothing but the change at its port wakes the scoreboard of this pipe.
            ("!pipe_p#_take", "!(pipe_p#_take || pipe_p0_take)", "`p#_to_host_ready` is high"),
        ],
    );
}

#[test]
fn further_parts_add_few_cycles() {
    for part in [KERNEL, FROM_HOST, TO_HOST] {
        let [small, large] = [PARTS / 2, PARTS].map(|count| {
            let design = design(part, count);
            self_test(&design, &Model::of_shell(&design, Engine::Embedded).unwrap(), 0).unwrap()
        });
        assert!(large.cycles < small.cycles + 20 * PARTS as u64 / 2, "{small:?}, then {large:?}");
        assert!(small.notes.is_empty());
        assert!(large.notes[0].contains("150 of the 200"), "{large:?}");
    }
}

#[test]
fn the_cycles_that_the_note_names_test_every_part_in_full() {
    let design = design(KERNEL, PARTS);
    let note = |cycles| Sample::draw(&design, cycles, &mut Random::new(DEFAULT_SEED)).note;
    assert!(note(19_999).unwrap().contains("`--cycles 20000`"));
    assert_eq!(note(20_000), None);
}
