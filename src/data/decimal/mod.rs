//! Decimal text: one row or column of a table or, for a struct or an array, a value in each row.
//! Anything ambiguous is an error.

mod records;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use super::FileError;
use super::leaves::{Leaf, Leaves};
use super::number::{ConversionError, Mark, Number, has_fractions, is_grouped, without_sign};
use crate::diagnostic::{Code, suggestion};
use crate::spec::data::Column;
use crate::text::{Span, TextFile, counted, quoted};
use crate::value::Type;
use table::{Row, Table, starts_like_a_number, starts_with_error_value};

/// What programs write for a missing value. In the first row, it must not be taken for a title.
const MISSING: [&str; 5] = ["na", "n/a", "null", "none", "missing"];
const IF_DECIMAL_COMMA: &str = "if the comma is part of a number, add `sep=;` as the first line";

/// Stops reading soon after the values exceed `room` bytes.
pub fn read(
    file: &TextFile,
    column: Option<&Column>,
    ty: &Type,
    room: usize,
) -> Result<Vec<u8>, FileError> {
    let leaves = &Leaves::new(ty);
    let mut reader =
        Reader { file, table: Table::new(file), leaves, names: leaves.names(), first_row: 0 };
    if ty.is_composite() && column.is_none() {
        return reader.read_records(room);
    }
    let is_named = |row: &Row| matches!(column, Some(Column::Title(title)) if row.cells().any(|it| it == title));
    let titles = reader.skip_titles(is_named)?;
    let Some(shape) = reader.shape()? else { return Ok(Vec::new()) };
    let leaf = &leaves.all[0];
    if let Some(titles) = titles.as_ref().filter(|titles| !is_named(titles)) {
        reader.check_is_no_mistyped_name(titles, &shape, column)?;
    }
    let column = reader.choose(column, titles.as_ref(), &shape)?;
    let is_chosen = |index: usize| column.is_none_or(|column| column == index);
    let mark = reader.decimal_mark(&shape, |index| is_chosen(index).then_some(leaf.part.ty))?;
    let mut bytes = Vec::new();
    reader.each_row(|row| {
        let cells = row.cells().chain(std::iter::repeat("")).take(shape.width);
        for (index, cell) in cells.enumerate().filter(|&(index, _)| is_chosen(index)) {
            if bytes.len() <= room {
                leaves
                    .push(&mut bytes, |_, bytes| push(cell, leaf, mark, bytes))
                    .map_err(|it| reader.at(row, index, &shape, it))?;
            }
        }
        Ok(())
    })?;
    Ok(bytes)
}

struct Reader<'f> {
    file: &'f TextFile,
    table: Table<'f>,
    leaves: &'f Leaves<'f>,
    /// The words that are values.
    names: HashSet<&'f str>,
    /// The offset of the first row of values.
    first_row: usize,
}

/// The dimensions of the rows that hold values.
struct Shape {
    first: Row,
    rows: usize,
    width: usize,
    /// The kinds of cell in each column.
    contents: Vec<Contents>,
}

/// What a column's cells reveal about the decimal mark.
#[derive(Clone, Copy, Default)]
struct Contents {
    is_filled: bool,
    has_bare_integer: bool,
    /// The decimal mark of the first cell that parses with only one of the two.
    needs: Option<Mark>,
    /// A cell such as `1.234` is a number with either.
    has_either: bool,
}

fn is_number(cell: &str) -> bool {
    Mark::BOTH.into_iter().any(|mark| Number::parse(cell, mark).is_some())
}

fn is_word(cell: &str) -> bool {
    let is_missing = MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word));
    let is_value = is_missing || is_number(cell) || starts_with_error_value(cell);
    cell.contains(char::is_alphabetic) && !is_value && !starts_like_a_number(cell)
}

fn reads_both_ways(cell: &str) -> bool {
    cell.contains(['.', ','])
        && Mark::BOTH.into_iter().all(|mark| Number::parse(cell, mark).is_some())
}

impl Contents {
    fn add(&mut self, cell: &str) {
        self.is_filled |= !cell.is_empty();
        if !cell.contains(['.', ',']) {
            self.has_bare_integer |= starts_like_a_number(cell);
        } else if self.needs.is_none() {
            match Mark::BOTH.map(|mark| Number::parse(cell, mark).map(|_| mark)) {
                [Some(_), Some(_)] => self.has_either = true,
                [point, comma] => self.needs = point.or(comma),
            }
        }
    }
}

impl Reader<'_> {
    fn refuse(&self, code: Code, row: &Row, problem: &str, help: &str) -> FileError {
        let line = self.file.line(Span { start: row.start, end: row.start }).number;
        FileError(code, format!("{}:{line}: {problem}", self.file.path.display()), help.into())
    }

    fn at(&self, row: &Row, index: usize, shape: &Shape, error: FileError) -> FileError {
        let FileError(code, problem, help) = error;
        let column = if shape.width > 1 { format!("in column {index}, ") } else { String::new() };
        self.refuse(code, row, &(column + &problem), &help)
    }

    /// Spreadsheets pad a table with empty rows, so those are skipped. Between values, one is an
    /// error.
    fn each_row(
        &self,
        mut visit: impl FnMut(&Row) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let (mut rows, mut gap) = (self.table.rows(), None);
        while let Some(row) = rows.advance() {
            match &gap {
                _ if row.start < self.first_row => {}
                None if row.is_blank() => {
                    // With no separator, it is only a line of white space.
                    gap = self.table.separator.filter(|&it| it != b' ').map(|_| row.clone())
                }
                Some(_) if row.is_blank() => {}
                Some(gap) => {
                    let help = "fill it, or remove the row";
                    return Err(self.refuse(Code::DataContent, gap, "each cell is empty", help));
                }
                None if row.has_open_quote => {
                    let problem = "a quote is never closed";
                    return Err(self.refuse(
                        Code::DataContent,
                        row,
                        problem,
                        "close it, or remove it",
                    ));
                }
                None => visit(row)?,
            }
        }
        Ok(())
    }

    /// Finds the first row of values, and returns the titles above it. A table may also have
    /// captions above it, which are rows of one cell.
    fn skip_titles(&mut self, is_named: impl Fn(&Row) -> bool) -> Result<Option<Row>, FileError> {
        const MAX_CAPTIONS: usize = 16;
        let is_word = |cell: &str| is_word(cell) && !self.names.contains(cell);
        let is_number = |cell: &str| is_number(cell) || self.names.contains(cell);
        let (mut rows, mut head) = (self.table.rows(), Vec::new());
        while head.len() < MAX_CAPTIONS + 2
            && let Some(row) = rows.advance()
        {
            head.extend((!row.is_blank()).then(|| row.clone()));
        }
        let is_caption = |row: &&Row| row.filled == 1 && row.cells().any(is_word);
        let captions = head.iter().take_while(is_caption).count();
        let is_table = head.get(captions).is_some_and(|row| row.filled > 1);
        let head = &head[if is_table { captions } else { 0 }..];
        let Some(first) = head.first() else {
            self.first_row = usize::MAX;
            return Ok(None);
        };
        let is_words = first.cells().any(is_word) && !first.cells().any(is_number);
        // pandas numbers the columns that have no name, and leaves the corner empty.
        let is_numbered = head.len() > 1
            && head[1].cells().next() == Some("0")
            && first.filled > 1
            && first.cells().next() == Some("")
            && first.cells().skip(1).zip(0..).all(|(cell, index)| cell.parse() == Ok(index));
        if !first.has_open_quote && (is_named(first) || is_words || is_numbered) {
            self.first_row = first.start + 1;
            return Ok(Some(first.clone()));
        }
        let mut pairs = first.cells().zip(head.get(1).into_iter().flat_map(Row::cells));
        if let Some((word, _)) = pairs.find(|&(above, below)| is_word(above) && is_number(below)) {
            let problem =
                format!("this row has numbers and {}, so it may be titles or values", quoted(word));
            let help = match self.leaves.ty.is_composite() {
                true => "correct the value, or title each column with the name of its field",
                false => "give `column` by its title, in quotes, or start the line with `#`",
            };
            return Err(self.refuse(Code::DataAmbiguous, first, &problem, help));
        }
        self.first_row = first.start;
        Ok(None)
    }

    /// Above a column of an enum's names, a title looks just like a name with a slip in it.
    fn check_is_no_mistyped_name(
        &self,
        titles: &Row,
        shape: &Shape,
        column: Option<&Column>,
    ) -> Result<(), FileError> {
        let is_asked = |cell: &str| matches!(column, Some(Column::Title(title)) if cell.eq_ignore_ascii_case(title));
        let is_enums = self.leaves.all[0].is_enum()
            && (shape.width == 1
                || shape.rows == 1 && column.is_none()
                || shape.first.cells().all(|cell| self.names.contains(cell)));
        match titles.cells().find(|cell| !cell.is_empty()) {
            Some(word) if is_enums && !titles.cells().any(is_asked) => {
                let ty = self.leaves.all[0].part.ty;
                let problem =
                    format!("{} may be a title, or a mistyped value of `{ty}`", quoted(word));
                let help = "if it is a title, give it as `column`, or start the line with `#`";
                Err(self.refuse(Code::DataAmbiguous, titles, &problem, help))
            }
            _ => Ok(()),
        }
    }

    /// `None` if there are no values. Rows may differ only by empty cells at their ends.
    fn shape(&self) -> Result<Option<Shape>, FileError> {
        let (mut shape, mut narrowest) = (None::<Shape>, usize::MAX);
        self.each_row(|row| {
            let (cells, filled) = (row.width, row.filled.max(1));
            let shape = shape.get_or_insert_with(|| Shape {
                first: row.clone(),
                rows: 0,
                width: filled,
                contents: Vec::new(),
            });
            if filled > narrowest || cells < shape.width {
                let above = if filled > narrowest { narrowest } else { shape.width };
                let problem = format!(
                    "this row has {}, and one above it has {above}",
                    counted(cells, "cell")
                );
                let help = self.with_comma_help(
                    "give each row the same number of cells, or put each value on its own line",
                );
                return Err(self.refuse(Code::DataContent, row, &problem, &help));
            }
            (narrowest, shape.width) = (narrowest.min(cells), shape.width.max(filled));
            shape.rows += 1;
            shape.contents.resize(shape.width, Contents::default());
            shape.contents.iter_mut().zip(row.cells()).for_each(|(column, cell)| column.add(cell));
            Ok(())
        })?;
        // With a single row, nothing shows that an empty cell at its end is only padding.
        if let Some(shape) = shape.as_mut().filter(|shape| shape.rows == 1)
            && self.table.separator != Some(b'\t')
        {
            shape.width = narrowest.max(1);
            shape.contents.resize(shape.width, Contents::default());
        }
        Ok(shape)
    }

    fn with_comma_help(&self, help: &str) -> String {
        match self.table.separator {
            Some(b',') => format!("{help}; {IF_DECIMAL_COMMA}"),
            _ => help.into(),
        }
    }

    /// The index of the column to read. `None` means every cell of the only row.
    fn choose(
        &self,
        column: Option<&Column>,
        titles: Option<&Row>,
        shape: &Shape,
    ) -> Result<Option<usize>, FileError> {
        let Shape { first, width, .. } = shape;
        let refuse =
            |problem: &str, help: &str| Err(self.refuse(Code::DataColumn, first, problem, help));
        let columns = counted(*width, "column");
        let filled = shape.contents.iter().zip(0..).filter(|(column, _)| column.is_filled);
        match column {
            Some(Column::Index(0)) if titles.is_none() && self.table.heading(*width).is_none() => {
                self.check_has_several_columns(first).map(|()| Some(0))
            }
            Some(&Column::Index(index)) if index < *width => Ok(Some(index)),
            Some(Column::Index(index)) => refuse(
                &format!("there is no column {index}, since the table has {columns}"),
                "columns count from 0; to name one whose title is a number, put that in quotes",
            ),
            Some(Column::Title(title)) => self.find_title(title, titles, shape).map(Some),
            None if shape.rows == 1 && titles.is_none_or(|titles| titles.filled == 1) => {
                self.check_has_several_columns(first).map(|()| None)
            }
            None => match Vec::from_iter(filled.take(2))[..] {
                [] => Ok(Some(0)),
                [(_, index)] => Ok(Some(index)),
                _ => refuse(
                    &format!("this table has {columns}, so the step needs `column`"),
                    &self.with_comma_help("add `column:` and a title, or a number from 0"),
                ),
            },
        }
    }

    fn find_title(
        &self,
        title: &str,
        titles: Option<&Row>,
        shape: &Shape,
    ) -> Result<usize, FileError> {
        let heading = self.table.heading(shape.width);
        let refuse = |code, problem: String, help: &str| {
            Err(self.refuse(code, titles.unwrap_or(&shape.first), &problem, help))
        };
        let by_number = "give `column` as a number from 0";
        let Some(row) = titles.or(heading.as_ref()) else {
            return refuse(Code::DataColumn, "the columns have no titles".into(), by_number);
        };
        // R leaves out the title of its row names, and a space may lie within a title.
        let is_spaced = self.table.separator == Some(b' ');
        if row.width < shape.width || (is_spaced && row.filled > shape.width) {
            let (titles, columns) = (counted(row.filled, "title"), counted(shape.width, "column"));
            let problem = format!("there are {columns} under {titles}");
            return refuse(Code::DataAmbiguous, problem, &self.with_comma_help(by_number));
        }
        let is_exact = row.cells().any(|cell| cell == title);
        let is_meant =
            |cell: &str| cell == title || (!is_exact && cell.eq_ignore_ascii_case(title));
        let matches = row.cells().zip(0..).filter(|(cell, _)| is_meant(cell));
        match Vec::from_iter(matches.take(2))[..] {
            [(_, index)] if index < shape.width => Ok(index),
            [_] => {
                refuse(Code::DataContent, format!("column {} is empty", quoted(title)), "fill it")
            }
            [] => {
                let known = row.cells().filter(|cell| !cell.is_empty()).take(1000);
                let problem = format!("no column has the title {}", quoted(title));
                refuse(Code::DataColumn, problem, &suggestion(title, known))
            }
            _ => {
                let problem = format!("two columns have the title {}", quoted(title));
                refuse(Code::DataAmbiguous, problem, by_number)
            }
        }
    }

    /// Refuses rows that may each be one number, as `1,5`, `1,234` and `1 000 000` may.
    fn check_has_several_columns(&self, first: &Row) -> Result<(), FileError> {
        let separator = self.table.separator.filter(|_| !self.table.is_stated);
        let Some(separator @ (b',' | b' ')) = separator else { return Ok(()) };
        let text =
            |row: &Row| self.file.line(Span { start: row.start, end: row.start }).text.trim();
        let may_be_one = |row: &Row| {
            let is_pair = separator == b',' && row.width == 2;
            let whole = without_sign(text(row)).split('.').next().unwrap_or_default();
            let is_padded = |cell: &str| cell.starts_with('0');
            let is_large = (is_pair || row.cells().skip(1).any(is_padded))
                && whole.contains(char::from(separator))
                && is_grouped(whole, separator.into());
            let is_fraction = is_pair && has_fractions(self.leaves.all[0].part.ty);
            is_number(text(row)) && (is_large || is_fraction)
        };
        let mut is_ambiguous = true;
        self.each_row(|row| {
            is_ambiguous = is_ambiguous && may_be_one(row);
            Ok(())
        })?;
        if is_ambiguous {
            let problem = format!("{} may be one number or several", quoted(text(first)));
            let help = format!(
                "add `sep=;` as the first line if it is one, or `sep={}` if it is several",
                char::from(separator)
            );
            return Err(self.refuse(Code::DataAmbiguous, first, &problem, &help));
        }
        Ok(())
    }

    /// The chosen cells decide the mark. Failing that the other columns do, and then convention.
    /// `type_of` gives the type of each chosen column.
    fn decimal_mark<'t>(
        &self,
        shape: &Shape,
        type_of: impl Fn(usize) -> Option<&'t Type>,
    ) -> Result<Mark, FileError> {
        let is_chosen = |index| type_of(index).is_some();
        let chosen = shape.contents.iter().enumerate().filter(|&(index, _)| is_chosen(index));
        let chosen = chosen.map(|(_, contents)| contents);
        if let Some(mark) = chosen.clone().find_map(|contents| contents.needs) {
            return Ok(mark);
        }
        let mut others = shape.contents.iter().filter_map(|contents| contents.needs);
        if let Some(mark) = others.next().filter(|&first| others.all(|mark| mark == first)) {
            return Ok(mark);
        }
        let is_integer = |index| !type_of(index).is_some_and(has_fractions);
        let has_bare_integer = chosen.clone().any(|contents| contents.has_bare_integer);
        let is_ambiguous = |index, cell: &str| match (self.table.separator, cell.contains(',')) {
            // Where lists have semicolons, numbers usually have decimal commas.
            (Some(b';'), _) => true,
            // The cell was in quotes, as Excel writes thousands.
            (Some(b',') | None, true) => !is_integer(index),
            (_, true) => true,
            (Some(b','), false) => false,
            // `250` beside `1.000`.
            (_, false) => is_integer(index) && has_bare_integer,
        };
        if chosen.clone().any(|contents| contents.has_either) {
            self.each_row(|row| {
                let mut cells = row.cells().enumerate().filter(|&(index, _)| is_chosen(index));
                let ambiguous = cells.find(|&(index, cell)| reads_both_ways(cell) && is_ambiguous(index, cell));
                let Some((index, cell)) = ambiguous else { return Ok(()) };
                let (small, large) = (cell.replace(',', "."), cell.replace(['.', ','], ""));
                let problem = format!("{} may be {small} or {large}", quoted(cell));
                let help = "save it with no thousands separator, and with more or fewer than three decimals";
                Err(self.at(row, index, shape, FileError(Code::DataAmbiguous, problem, help.into())))
            })?;
        }
        Ok(Mark::Point)
    }
}

fn push(cell: &str, leaf: &Leaf<'_>, mark: Mark, bytes: &mut Vec<u8>) -> Result<(), FileError> {
    if let Some(value) = leaf.named(cell) {
        bytes.extend(value);
        return Ok(());
    }
    let misfit = || {
        let error = leaf.refusal(cell);
        FileError(Code::DataContent, error.problem, error.accepted)
    };
    let refuse = |code, problem: &str, help: &str| {
        FileError(code, format!("{} {problem}", quoted(cell)), help.into())
    };
    let Some(number) = Number::parse(cell, mark) else {
        return Err(if cell.is_empty() {
            let help = "fill it, or remove it with its separator";
            FileError(Code::DataContent, "the cell is empty".into(), help.into())
        } else if is_number(cell) {
            let help = "write every number with the same decimal mark, and no thousands separator";
            refuse(Code::DataAmbiguous, "has a different decimal mark from the other values", help)
        } else if leaf.is_enum() {
            misfit()
        } else {
            refuse(Code::DataContent, "is not a decimal number", advice(cell))
        });
    };
    number.push(leaf.part.ty, bytes).map_err(|error| match error {
            ConversionError::DoesNotFit => misfit(),
            ConversionError::Rounded => refuse(
                Code::DataAmbiguous,
                "may have lost its last digits",
                "save every digit: use the Number format in Excel, `fmt='%d'` in NumPy, or `writematrix` in MATLAB",
            ),
        })?;
    if leaf.allows_last(bytes) { Ok(()) } else { Err(misfit()) }
}

fn advice(cell: &str) -> &'static str {
    let digits = cell.trim_start_matches("0x");
    if starts_with_error_value(cell) {
        "a formula failed in the spreadsheet; correct it, and save the file again"
    } else if cell.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        "save the file as UTF-8 text; if it is raw binary, add `format: binary`"
    } else if digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        "if the file is hex, add `format: hex`"
    } else {
        "write numbers like `-12` or `1.5e3`, with one kind of separator between them, and start any other line with `#`"
    }
}
