//! A table with a struct or an array in each row.

use super::table::Row;
use super::{Reader, Shape, is_number, push};
use crate::data::FileError;
use crate::diagnostic::Code;
use crate::text::counted;

impl Reader<'_> {
    /// Stops reading soon after the values exceed `room` bytes.
    pub(super) fn read_records(&mut self, room: usize) -> Result<Vec<u8>, FileError> {
        let leaves = self.leaves;
        // A row of bare numbers is values, even if they count up like an array's indexes.
        let is_named = |row: &Row| {
            let has_text = row.cells().any(|cell| !cell.is_empty() && cell.parse::<u32>().is_err());
            has_text && leaves.columns(row.cells()).is_ok()
        };
        let titles = self.skip_titles(is_named)?;
        let Some(shape) = self.shape()? else { return Ok(Vec::new()) };
        let columns = self.columns(titles.as_ref(), &shape)?;
        let mut types = vec![None; shape.width];
        columns
            .iter()
            .zip(&leaves.all)
            .for_each(|(&column, leaf)| types[column] = Some(leaf.part.ty));
        let mark = self.decimal_mark(&shape, |column| types.get(column).copied().flatten())?;
        let mut bytes = Vec::new();
        self.each_row(|row| {
            if bytes.len() > room {
                return Ok(());
            }
            let cells = Vec::from_iter(row.cells());
            leaves.push(&mut bytes, |index, bytes| {
                let (leaf, column) = (&leaves.all[index], columns[index]);
                let cell = cells.get(column).copied().unwrap_or_default();
                push(cell, leaf, mark, bytes).map_err(|FileError(code, problem, help)| {
                    self.refuse(code, row, &(leaf.label() + &problem), &help)
                })
            })
        })?;
        Ok(bytes)
    }

    /// The column of each leaf, within the width of the table.
    fn columns(&self, titles: Option<&Row>, shape: &Shape) -> Result<Vec<usize>, FileError> {
        let (leaves, first) = (self.leaves, &shape.first);
        // A comment that names no field is only a comment.
        let heading =
            self.table.heading(shape.width).filter(|row| leaves.is_named_among(row.cells()));
        let Some(row) = titles.or(heading.as_ref()) else { return self.in_order(shape) };
        let refuse = |code, problem: &str, help: &str| {
            self.refuse(code, titles.unwrap_or(first), problem, help)
        };
        let is_value = |cell: &str| self.names.contains(cell) || is_number(cell);
        if titles.is_some() && row.cells().all(is_value) {
            let help =
                "if it is titles, start the line with `#`; if not, put a row of titles above it";
            return Err(refuse(Code::DataAmbiguous, "this row may be titles or values", help));
        }
        // R leaves out the title of its row names, and a space may lie within a title.
        if row.width < shape.width
            || (self.table.separator == Some(b' ') && row.filled > shape.width)
        {
            let (titles, columns) = (counted(row.filled, "title"), counted(shape.width, "column"));
            let help = self.with_comma_help("give each column one title");
            return Err(refuse(
                Code::DataAmbiguous,
                &format!("there are {columns} under {titles}"),
                &help,
            ));
        }
        let columns = leaves.columns(row.cells());
        let columns =
            columns.map_err(|FileError(code, problem, help)| refuse(code, &problem, &help))?;
        match columns.iter().zip(&leaves.all).find(|&(&column, _)| column >= shape.width) {
            Some((_, leaf)) => {
                Err(refuse(Code::DataContent, &(leaf.label() + "the column is empty"), "fill it"))
            }
            None => Ok(columns),
        }
    }

    fn in_order(&self, shape: &Shape) -> Result<Vec<usize>, FileError> {
        let (ty, needed) = (self.leaves.ty, self.leaves.all.len());
        let filled = (0..shape.width).filter(|&column| shape.contents[column].is_filled);
        // Empty columns around the values are skipped. One between them is an empty cell.
        let columns = filled.clone().min().unwrap_or(0)..filled.max().map_or(0, |last| last + 1);
        if columns.len() == needed {
            return Ok(columns.collect());
        }
        let problem = format!(
            "this table has {} and no titles, but `{ty}` needs {needed}",
            counted(columns.len(), "column")
        );
        let help = "put one value in each row, with its fields in order, or title the columns with their names";
        Err(self.refuse(Code::DataColumn, &shape.first, &problem, &self.with_comma_help(help)))
    }
}
