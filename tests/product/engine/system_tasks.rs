//! System tasks in a kernel: `$display`, `$readmemh` and `$finish`.

use super::{SIM, icarus, kernel_with};

const VALUES: &str = "reg [11:0] u = 12'h0a5; reg signed [7:0] s = -7; reg [7:0] x = 8'b1x00_zzzz;
                      reg [99:0] wide = 100'd1 << 99; reg [31:0] text = \"ab\";";

/// The arguments of a `$display`, and what it prints.
const MESSAGES: [(&str, &str); 8] = [
    (r#""[%d %0d %6d]", u, u, u"#, "[ 165 165    165]"),
    (r#""[%h %0h %o %b %0b]", u, u, u, u, u"#, "[0a5 a5 0245 000010100101 10100101]"),
    (r#""[%d %0d %h]", s, s, s"#, "[  -7 -7 f9]"),
    (r#""[%b %h %d]", x, x, x"#, "[1x00zzzz Xz   X]"),
    (r#""[%0d]", wide"#, "[633825300114114700748351602688]"),
    (r#""[%s %0s %c %%]", text, text, 8'd65"#, "[  ab ab A %]"),
    (r#""[", u, "|", s, "]""#, "[ 165|  -7]"),
    (r#""[%0.2f\t\"\\]", 1.5"#, "[1.50\t\"\\]"),
];

fn displays() -> String {
    MESSAGES.map(|(arguments, _)| format!("$display({arguments});")).concat()
}

fn printed() -> String {
    MESSAGES.map(|(_, line)| format!("{line}\n")).concat()
}

#[test]
fn display_prints_each_format() {
    let body = format!("{VALUES} always @(posedge clock) if (done) begin {} end", displays());
    kernel_with(&body).run(SIM).exits(0).says(&printed());
}

#[test]
#[ignore = "needs iverilog"]
fn icarus_prints_the_same() {
    let bench = format!("module bench; {VALUES} initial begin #1 {} end endmodule", displays());
    assert_eq!(icarus("bench.v", &bench), Ok(printed()));
}

#[test]
fn finish_fails_the_test() {
    let body = "always @(posedge clock) if (n == 4) $finish;";
    kernel_with(body).run(SIM).exits(1).says("k.sv:3:").says("$finish");
}

#[test]
fn a_memory_file_is_loaded_or_its_error_is_named() {
    let project = kernel_with(
        r#"reg [7:0] m [1:4]; initial $readmemh("m.hex", m);
           always @(posedge clock) if (done) $display("[%h %h %h %h]", m[1], m[2], m[3], m[4]);"#,
    );
    project.run(SIM).exits(1).says("cannot find `m.hex`");
    let clean = "1a // first\n@3 /* a gap */ 2_b\nx4\n";
    for text in [clean.into(), format!("\u{feff}{}", clean.replace('\n', "\r\n"))] {
        project.write("m.hex", text).run(SIM).exits(0).says("[1a xx 2b x4]");
    }
    for (text, words) in
        [("1\n2g", "m.hex:2: `2g` is not a number"), ("@5 1", "outside the memory")]
    {
        project.write("m.hex", text).run(SIM).exits(1).says(words);
    }
}
