use super::*;
use crate::sim::Random;

/// The values with spaces between, or the code and the message.
fn outcome(text: &str, ty: &str, column: &str) -> String {
    let ty = Type::from_name(ty).unwrap();
    let column = (!column.is_empty())
        .then(|| column.parse().map_or_else(|_| Column::Title(column.into()), Column::Index));
    match read(&TextFile::new("d", text), column.as_ref(), &ty, 1 << 20) {
        Ok(bytes) => {
            Vec::from_iter(bytes.chunks(ty.bytes()).map(|it| ty.decode(it).to_string())).join(" ")
        }
        Err(FileError(code, message, _)) => format!("{} {message}", code.id()),
    }
}

#[track_caller]
fn check(cases: &[(&str, &str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|&(text, ty, column, right)| {
        let found = outcome(text, ty, column);
        let is_right =
            if right.starts_with('E') { found.starts_with(right) } else { found == right };
        (!is_right).then(|| format!("{text:?} as {ty} `{column}`: {found}\n  not {right}\n"))
    });
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn one_row_or_column_is_read_as_programs_write_it() {
    let spellings = [
        "10\n-250\n1000",
        "10,-250,1000\r\n",
        "10; -250; +1000",
        "10\t-250\t1000",
        "10,\t-250,\t1000",
        "  10   -250 1000  \n\n",
        "10\r-250\r1000\r\x1a",
        "# a comment\n\n10 # ten\n  # more\n-250\n \t \n1000\n",
        "Sample value, in mV\n10\n-250\n1000",
        "\"two\nlines\"\n10\n-250\n1000",
        "samples\n10,-250,1000",
        "\"10\"\n\"-250\"\n\"1,000\"",
        "sep=;\n10,0\n\u{2212}250,0\n1.000,0",
        "10\n-250\n1\u{a0}000",
        "010\n-250.\n1'000",
        ",,\n,x,\n,10,\n,-250,\n,1000,\n,,\n",
        "10,\n-250,\n1000",
        "1e1\n-2.5E2\n1e+03",
        "10.000\n-250.000\n1000.000",
        "1.000000000000000000e+01\n-2.500000000000000000e+02\n1.000000000000000000e+03\n",
        "   1.0000000e+01  -2.5000000e+02   1.0000000e+03\r\n",
        "   1.0000000e+01\t  -2.5000000e+02\t   1.0000000e+03\t\r\n",
    ];
    check(&spellings.map(|text| (text, "i12", "", "10 -250 1000")));
    check(&[("100,200,300", "u16", "", "100 200 300"), ("1,5", "u8", "", "1 5")]);
}

#[test]
fn a_table_gives_one_column() {
    check(&[
        ("a,b\n1,2\n3,4", "u8", "b", "2 4"),
        ("a,b\n1,2\n3,4", "u8", "0", "1 3"),
        ("A,B\n1,2\n3,4", "u8", "b", "2 4"),
        ("B,b\n1,2\n3,4", "u8", "b", "2 4"),
        ("1 2\n3 4", "u8", "1", "2 4"),
        ("# made today\n# a b\n1 2\n3 4", "u8", "b", "2 4"),
        ("# a,b\n1,2\n3,4", "u8", "b", "2 4"),
        ("Run 7\n\na;b c\n1;2,5\n3;4", "f64", "b c", "2.5 4.0"),
        ("\"a, x\",b\n\"1,234.5\",2\n3,4", "f64", "a, x", "1234.5 3.0"),
        ("a;b\n1.234;2,5\n3;4", "u16", "a", "1234 3"),
        ("a\tb\n\t2\n3\t4", "u8", "b", "2 4"),
        ("in,out\n1,2\n3,", "u8", "in", "1 3"),
        ("x; y,1\nz,2", "u8", "1", "1 2"),
        (",0\n0,7\n1,8", "u8", "1", "7 8"),
        ("sep=|\na|b\n1|2", "u8", "b", "2"),
        ("1,2\n3,4", "u8", "", "E516 d:1: this table has 2 columns"),
        ("a,b\n1,2", "u8", "", "E516 d:2: this table has 2 columns"),
        ("1,5\n2,5", "f32", "", "E516"),
        ("1,2\n3,4", "u8", "2", "E516 d:1: there is no column 2"),
        ("1,2\n3,4", "u8", "a", "E516 d:1: the columns have no titles"),
        ("a,b\n1,2", "u8", "c", "E516 d:1: no column has the title `c`"),
        ("a,a\n1,2", "u8", "a", "E517 d:1: two columns"),
        ("a b\n1 5 6\n2 7 8", "u8", "a", "E517 d:1: there are 3 columns under 2 titles"),
        ("x\n1,5\n2,5", "f32", "x", "E516"),
        ("t,1,2\n0,5,6", "u8", "1", "E517 d:1: this row has numbers and `t`"),
    ]);
}

#[test]
fn numbers_convert_exactly() {
    let (huge, e40) = (format!("1{}", "0".repeat(2400)), format!("-15{}", "0".repeat(39)));
    check(&[
        ("9007199254740993.0", "u64", "", "9007199254740993"),
        ("1.00E+03 1.23E+05 1e+06 1.0000000e+09", "u32", "", "1000 123000 1000000 1000000000"),
        ("1.8446744073709551615e+19", "u64", "", "18446744073709551615"),
        ("1.000000000000000000e+20", "u128", "", "100000000000000000000"),
        ("1e2400", "u8192", "", &huge),
        ("-1.5e40", "i200", "", &e40),
        ("-1\n-0.0\n0e99999999999\n1200e-2", "i200", "", "-1 0 0 12"),
        ("-128\n127", "i8", "", "-128 127"),
        ("TRUE\nFalse\n1", "bool", "", "1 0 1"),
        ("nan Inf -inf -0 .5 1.23E+05", "f32", "", "NaN inf -inf -0.0 0.5 123000.0"),
        ("NaN,1,2", "f64", "", "NaN 1.0 2.0"),
        ("1.234\n5", "f64", "", "1.234 5.0"),
        // Through an `f64` it would round to 1.
        ("1.00000005960464477539062500001", "f32", "", "1.0000001192092896"),
        ("128", "i8", "", "E508 d:1: `128` does not fit `i8`"),
        ("-129", "i8", "", "E508"),
        ("-1", "u200", "", "E508"),
        ("2", "bool", "", "E508"),
        ("1.5", "u8", "", "E508"),
        ("1.234", "u16", "", "E508"),
        ("1.0000000000000000000000001", "u8", "", "E508"),
        ("1e-99999999999", "u8", "", "E508"),
        ("1e99999999999", "u8192", "", "E508"),
        ("nan", "u8", "", "E508"),
        ("inf", "u8192", "", "E508"),
        ("1e39", "f32", "", "E508"),
    ]);
}

#[test]
fn a_gap_or_an_ambiguous_value_is_reported_with_its_line() {
    check(&[
        ("1,,3", "u8", "", "E508 d:1: in column 1, the cell is empty"),
        ("1,2,", "u8", "", "E508 d:1: in column 2, the cell is empty"),
        ("a\tb\n1\t\n3\t4", "u8", "b", "E508 d:2: in column 1, the cell is empty"),
        ("1\r\n\r\n\"\"\r\n3", "u8", "", "E508 d:3: the cell is empty"),
        ("1;2\n;\n3;4", "u8", "0", "E508 d:2: each cell is empty"),
        ("1 2 3\n4 5", "u8", "1", "E508 d:2: this row has 2 cells, and one above it has 3"),
        ("10\n1,000", "u16", "", "E508 d:2: this row has 2 cells"),
        ("1\n#N/A\n3", "u8", "", "E508 d:2: `#N/A` is not a decimal number"),
        ("#DIV/0!\n3", "u8", "", "E508 d:1:"),
        ("x\nNA\n3", "u8", "", "E508 d:2:"),
        ("NA\n3", "u8", "", "E508 d:1:"),
        ("1O\n3", "u8", "", "E508 d:1: `1O` is not"),
        ("(5)\n3", "i8", "", "E508 d:1:"),
        ("0x10\n3", "u8", "", "E508 d:1:"),
        ("1,\"a\n2,b\n3,c", "u8", "0", "E508 d:1: a quote is never closed"),
        ("1.23E+11", "u64", "", "E517 d:1: `1.23E+11` may have lost its last digits"),
        ("5,1.2346e+05,7", "u32", "", "E517 d:1: in column 1, `1.2346e+05` may have lost"),
        ("a,b\n,\n1,2\n3,4", "u8", "a", "E508 d:2: each cell is empty"),
        ("1.2345679e+08", "u32", "", "E517"),
        ("1.844674407370955162e+19", "u65", "", "E517"),
        ("1,5", "f32", "", "E517 d:1: `1,5` may be one number or several"),
        ("1,234", "u16", "", "E517"),
        ("x\n1,5\n2,25", "f32", "0", "E517 d:2:"),
        ("sep=,\n1,5\n2,25", "f32", "0", "1.0 2.0"),
        ("1 000 000", "u32", "", "E517"),
        ("250\n1.000", "u16", "", "E517 d:2: `1.000` may be 1.000 or 1000"),
        ("1;1,234\n2;5", "f32", "1", "E517 d:1: in column 1, `1,234` may be 1.234 or 1234"),
        ("\"1,234\"\n5", "f32", "", "E517"),
        ("1,5;2.5;3", "f32", "", "E517 d:1: in column 1, `2.5` has a different decimal mark"),
    ]);
}

#[test]
fn any_text_gives_values_or_an_error_with_its_line() {
    const PIECES: [&str; 24] = [
        "1", "0", "234", "000", "-", "\u{2212}", ".", ",", ",", ";", "\t", " ", "\n", "\n", "\r",
        "\"", "#", "# ", "a", "e+05", "é", "\u{a0}", "sep=;", "nan",
    ];
    let (mut random, mut accepted) = (Random::new(1), 0);
    for _ in 0..3000 {
        let mut draw = |count: usize| random.word() as usize % count;
        let text = String::from_iter((0..draw(12)).map(|_| PIECES[draw(PIECES.len())]));
        let (ty, column) = (["i12", "u200", "f32"][draw(3)], ["", "", "0", "1", "a"][draw(5)]);
        let found = outcome(&text, ty, column);
        assert!(!found.starts_with('E') || found[4..].starts_with(" d:"), "{text:?}: {found}");
        accepted += usize::from(!found.is_empty() && !found.starts_with('E'));
    }
    assert!(accepted > 100, "{accepted}");
}
