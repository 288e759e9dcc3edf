//! Shells that tear a wide value, lose a finish to a wide read, or give another layout ID.

use super::assert_passes;
use super::planted_bugs::assert_caught;
use crate::Design;
use crate::sim::Engine;
use crate::testing::samples::{GLOBALS, NARROW_WIDE, WIDE};

const CORE: &str = "_registers";
const WRONG_WORD: &str = "a read of the word";

#[test]
fn the_correct_shells_pass() {
    for spec in [WIDE, NARROW_WIDE, GLOBALS] {
        assert_passes(&Design::parse(spec, "t.yaml").unwrap(), Engine::Embedded, 2000);
    }
}

#[test]
fn a_torn_value_is_caught() {
    let staged_reset = "(!resetn) begin\n      global_g_staged_q";
    let captured_reset = "(!resetn) begin\n      global_g_captured_q";
    let soft = |right: &str| right.replace("resetn", "inner_resetn");
    assert_caught(
        WIDE,
        &[
            (CORE, "if (global_g_pending_q[1]) ", "", "its register holds"),
            (CORE, "!resetn || global_g_commit", "!resetn", "its register holds"),
            (
                CORE,
                "!resetn || global_g_commit",
                "!inner_resetn || global_g_commit",
                "its register holds",
            ),
            (CORE, staged_reset, &soft(staged_reset), "its register holds"),
            (CORE, captured_reset, &soft(captured_reset), WRONG_WORD),
            (CORE, "at_global_g_q && low_half_q", "at_global_g_q", WRONG_WORD),
            (CORE, "(low_half_q ? global_g_q[39:32]", "(1'b0 ? global_g_q[39:32]", WRONG_WORD),
            (
                CORE,
                "row_1_lanes[4] != 1'd0",
                "row_1_lanes[4:3] != 2'd0",
                "its register or conduit gave",
            ),
        ],
    );
    assert_caught(
        NARROW_WIDE,
        &[
            (CORE, "if (pipe_p_out_capture)", "if (1'b1)", WRONG_WORD),
            (
                CORE,
                "<= k_arg_a_staged_q[63:32]",
                "<= k_arg_a_staged_q[31:0]",
                "its register or conduit gave",
            ),
        ],
    );
}

#[test]
fn a_wrong_layout_id_or_second_half_of_a_counter_is_caught() {
    assert_caught(
        GLOBALS,
        &[
            (CORE, "at_layout_id_q}} & ", "at_layout_id_q}} & ~", "a read of the word at 0x4"),
            (CORE, " && !k_counter_was_read_q", "", "kernel_irqs"),
            (CORE, "!resetn || bus_write", "!resetn", "a read of the word at 0x12c"),
        ],
    );
}
