//! Shows that the checks can fail: it plants single faults in shells, and counts those that are caught.

mod edits;
mod equivalence;

use std::collections::BTreeMap;
use std::time::Duration;

use rayon::prelude::*;

use crate::Design;
use crate::emit::{self, File};
use crate::flows::prove::samples::SPECS;
use crate::flows::prove::{Plan, Settings, Verdict};
use crate::sim::self_test::{self, DEFAULT_CYCLES};
use crate::sim::{Bench, Engine, Model, Random};
use edits::Edit;

const PROOFS: Settings =
    Settings { timeout: Duration::from_secs(60), depth: 12, with_covers: false };
const TARGET_PERCENT: usize = 98;

struct Shell {
    design: Design,
    files: Vec<File>,
}

impl Shell {
    fn new(spec: &str) -> Self {
        let design = Design::parse(spec, "t.yaml").unwrap();
        Self { files: emit::shell_rtl(&design), design }
    }

    /// The name of the file in `templates/rtl/` that one of its files comes from.
    fn template(&self, file: usize) -> &str {
        let own = &self.files[file].path[format!("rtl/{}", self.design.shell_name()).len()..];
        own.strip_prefix('_').unwrap_or("netlist.v")
    }
}

struct Mutant<'a> {
    shell: &'a Shell,
    edit: Edit,
}

/// In the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    /// It is no Verilog, so it is no mutant.
    Invalid,
    FailsSelfTest,
    /// With a trace from reset, or a walk of the LFSR.
    FailsProof,
    Equivalent,
    /// `cragen prove` fails, but with no trace from reset, so it does not count as caught.
    NotProved,
    Survives,
}

impl Mutant<'_> {
    fn fate(&self) -> Fate {
        let Shell { design, files } = self.shell;
        let mutated = self.edit.applied_to(files);
        let Ok(model) = Model::of_shell_files(design, mutated.clone(), Engine::Embedded) else {
            return Fate::Invalid;
        };
        let mut bench = Bench::before_reset(design, &model).unwrap();
        if self_test::run(design, &mut bench, DEFAULT_CYCLES).is_err() {
            return Fate::FailsSelfTest;
        }
        // A harmless change can break a lemma, and must not count as caught for that.
        match fate_in_proofs(design, &mutated) {
            Fate::FailsProof => Fate::FailsProof,
            _ if equivalence::is_proved(design, files, &mutated) => Fate::Equivalent,
            fate => fate,
        }
    }

    fn describe(&self) -> String {
        let File { path, text, .. } = &self.shell.files[self.edit.file];
        let Edit { range, wrong, .. } = &self.edit;
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let line =
            [before.rsplit('\n').next().unwrap(), wrong, after.lines().next().unwrap()].concat();
        let spec = SPECS.iter().position(|spec| *spec == self.shell.design.spec.text).unwrap();
        format!("design {spec}, {path}:{}: {}", before.split('\n').count(), line.trim())
    }
}

fn fate_in_proofs(design: &Design, files: &[File]) -> Fate {
    let folder = tempfile::tempdir().unwrap();
    let plan = Plan::new(design, files, folder.path());
    let mut fate = Fate::Survives;
    for part in 0..plan.len() {
        match plan.prove(part, PROOFS).map(|finding| finding.verdict) {
            Ok(Verdict::Failed { .. } | Verdict::WrongTaps { .. }) => return Fate::FailsProof,
            // Running out of time says nothing about the mutant.
            Ok(Verdict::Proved | Verdict::TimedOut) => {}
            _ => fate = Fate::NotProved,
        }
    }
    fate
}

/// Templates take turns, so a small one gets as many as a large one until it has no more.
fn draw(shells: &[Shell], seed: u64) -> impl Iterator<Item = Mutant<'_>> {
    let mut random = Random::new(seed);
    let mut piles = BTreeMap::<_, Vec<_>>::new();
    for shell in shells {
        for edit in edits::all(&shell.files, &shell.design.shell_name(), &mut random) {
            piles.entry(shell.template(edit.file)).or_default().push(Mutant { shell, edit });
        }
    }
    let mut turns = Vec::new();
    for mut pile in piles.into_values() {
        pile.sort_by_cached_key(|_| random.word());
        turns.extend(pile.into_iter().enumerate());
    }
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, mutant)| mutant)
}

fn row(title: &str, fates: &[Fate]) -> String {
    let columns = [
        Fate::FailsSelfTest,
        Fate::FailsProof,
        Fate::NotProved,
        Fate::Equivalent,
        Fate::Survives,
        Fate::Invalid,
    ];
    let cells = columns
        .map(|column| format!("{:11}", fates.iter().filter(|&&fate| fate == column).count()));
    format!("{title:16}{}", cells.concat())
}

/// `CRAGEN_MUTANTS` and `CRAGEN_MUTANT_SEED` choose them. The default is two from each template.
#[test]
#[ignore = "needs yosys and z3"]
fn mutants_are_caught() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let shells = SPECS.map(Shell::new);
    let drawn = draw(&shells, setting("CRAGEN_MUTANT_SEED", 0));
    let mutants = Vec::from_iter(drawn.take(setting("CRAGEN_MUTANTS", 56) as usize));
    let judge = |mutant: &Mutant<'_>| {
        let fate = mutant.fate();
        if fate != Fate::FailsSelfTest {
            println!("{fate:?}: {}", mutant.describe());
        }
        fate
    };
    let fates: Vec<_> = mutants.par_iter().with_max_len(1).map(judge).collect();

    let mut by_template = BTreeMap::<_, Vec<_>>::new();
    for (Mutant { shell, edit }, fate) in mutants.iter().zip(&fates) {
        by_template.entry(shell.template(edit.file)).or_default().push(*fate);
    }
    println!(
        "\ntemplate          self-test      proof not proved equivalent   survives    invalid"
    );
    by_template.iter().for_each(|(template, fates)| println!("{}", row(template, fates)));
    println!("{}", row("all", &fates));
    let counted = Vec::from_iter(
        fates.iter().filter(|fate| !matches!(fate, Fate::Invalid | Fate::Equivalent)),
    );
    let caught = counted
        .iter()
        .filter(|fate| matches!(fate, Fate::FailsSelfTest | Fate::FailsProof))
        .count();
    println!(
        "caught {caught} of {}: {:.1}%",
        counted.len(),
        100.0 * caught as f64 / counted.len() as f64
    );
    assert!(100 * caught >= TARGET_PERCENT * counted.len() && caught > 0);
}

#[test]
fn every_template_gets_its_turn() {
    let shells = SPECS.map(Shell::new);
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/rtl")).unwrap();
    let mut templates =
        Vec::from_iter(folder.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    templates.sort();
    let first = draw(&shells, 0).take(templates.len());
    assert_eq!(
        Vec::from_iter(first.map(|Mutant { shell, edit }| shell.template(edit.file))),
        templates
    );
}

#[test]
#[ignore = "needs yosys and z3"]
fn each_fate_is_told_from_the_others() {
    let shell = &Shell::new(
        "{name: t, kernels: [{name: k}], pipes: [{name: p, type: u8, min_capacity: 2, from: k, to: avalon_st}]}",
    );
    for (template, right, wrong, fate) in [
        ("skid.v", "? older : newer", "? older", Fate::Invalid),
        ("skid.v", "? older : newer", "? newer : newer", Fate::FailsSelfTest),
        // Random traffic does not meet a value this rare.
        ("avalon_mm.v", "= write;", "= write || writedata == 64'hfeedf00d;", Fate::FailsProof),
        ("skid.v", "if (!older_full) older", "if (older_full == 0) older", Fate::Equivalent),
        // Nothing is promised of read data that is not valid.
        ("avalon_mm.v", "= bus_readdata;", "= readdatavalid ? bus_readdata : 0;", Fate::Survives),
    ] {
        let file = (0..shell.files.len()).find(|&file| shell.template(file) == template).unwrap();
        let start = shell.files[file].text.find(right).unwrap();
        let edit = Edit { file, range: start..start + right.len(), wrong: wrong.into() };
        assert_eq!(Mutant { shell, edit }.fate(), fate, "{wrong}");
    }
}
