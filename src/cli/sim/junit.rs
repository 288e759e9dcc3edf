//! `sim --junit`: a suite for each spec, as CI services read them.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestSuite};

use super::results::{Case, Suite, Verdict};
use crate::output::report;

pub struct JunitFile {
    path: PathBuf,
    file: File,
}

impl JunitFile {
    /// Made before the run, so that a wrong name costs no time and no old report outlives a crash.
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        let file = report::create(path, "a JUnit report", starts_a_report)
            .with_context(|| cannot_write(path))?;
        Ok(Self { path: path.into(), file })
    }

    pub fn write(mut self, suites: &[Suite], seed: u64) -> anyhow::Result<()> {
        let mut report = Report::new("cragen");
        report.add_test_suites(suites.iter().map(|suite| test_suite(suite, seed)));
        self.file
            .write_all(report.to_string()?.as_bytes())
            .with_context(|| cannot_write(&self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write `{}`", path.display())
}

fn starts_a_report(head: &str) -> bool {
    let declared = head.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    declared.map_or(head, |(_, root)| root).trim_start().starts_with("<testsuite")
}

fn test_suite(suite: &Suite, seed: u64) -> TestSuite {
    let name = one_line(suite.name.as_ref().unwrap_or(&suite.path));
    let mut cases = Vec::from_iter(suite.cases().map(test_case));
    // CI services show only test cases, so an error outside them is reported as a case.
    cases.extend(suite.error.iter().map(|error| {
        let status = TestCaseStatus::non_success(NonSuccessKind::Error);
        TestCase::new("load and build", explained(status, error))
    }));
    for case in &mut cases {
        case.set_classname(&name);
    }
    let mut element = TestSuite::new(&name);
    element
        .set_time(suite.cases().map(|case| case.time).sum())
        .add_properties(
            [("spec", one_line(&suite.path)), ("seed", seed.to_string())]
                .map(|(key, value)| Property::new(key, value)),
        )
        .add_test_cases(cases);
    element
}

fn test_case(case: &Case) -> TestCase {
    let status = match case.status {
        Verdict::Passed => TestCaseStatus::success(),
        Verdict::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Skipped => TestCaseStatus::skipped(),
    };
    let status = explained(status, case.message.as_deref().unwrap_or_default());
    let mut element = TestCase::new(one_line(&case.name), status);
    element.set_time(case.time);
    if !case.notes.is_empty() {
        element.set_system_out(xml_safe(&case.notes.join("\n")));
    }
    element
}

fn explained(mut status: TestCaseStatus, message: &str) -> TestCaseStatus {
    let first = message.lines().next().unwrap_or_default();
    status.set_message(xml_safe(first));
    status.set_description(xml_safe(message));
    status
}

/// XML cannot hold these characters even escaped, and quick-junit would drop the text after an ESC.
fn xml_safe(text: &str) -> String {
    text.replace(|c: char| (c.is_control() && c != '\n') || "\u{fffe}\u{ffff}".contains(c), " ")
}

fn one_line(text: &str) -> String {
    xml_safe(text).replace('\n', " ")
}
