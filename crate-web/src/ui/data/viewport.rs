//! Which rows a grid shows. It draws only those, and they stay in place while an empty box scrolls behind them.

use std::ops::Range;

/// In pixels, as in `static/styles/output.css`.
const ROW_HEIGHT: usize = 30;
const HEADER_HEIGHT: usize = 50;
/// Browsers lay out nothing much taller. Past it, a pixel of scrolling moves further.
const MAX_HEIGHT: usize = 8_000_000;
/// Rows are fetched three blocks at a time, so that scrolling seldom waits.
const BLOCK: usize = 100;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Viewport {
    pub scroll_top: usize,
    pub height: usize,
}

impl Viewport {
    pub fn content_height(rows: usize) -> usize {
        HEADER_HEIGHT + rows.saturating_mul(ROW_HEIGHT).min(MAX_HEIGHT)
    }

    pub fn scroll_by_rows(self, rows: isize) -> usize {
        self.scroll_top.saturating_add_signed(rows * ROW_HEIGHT as isize)
    }

    pub fn visible(self, rows: usize) -> Range<usize> {
        let fitting = (self.height.saturating_sub(HEADER_HEIGHT) / ROW_HEIGHT).clamp(1, BLOCK).min(rows);
        let travel = Self::content_height(rows).saturating_sub(self.height).max(1);
        let progress = (self.scroll_top as f64 / travel as f64).min(1.0);
        let first = (progress * (rows - fitting) as f64).round() as usize;
        first..first + fitting
    }

    pub fn to_fetch(self, rows: usize) -> Range<usize> {
        let start = (self.visible(rows).start / BLOCK).saturating_sub(1) * BLOCK;
        start..start + 3 * BLOCK
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_and_last_rows_can_be_reached_at_any_size() {
        for rows in [0, 1, 14, 15, 100_000, 5_000_000] {
            let height = Viewport::content_height(rows).min(485);
            let bottom = Viewport { scroll_top: Viewport::content_height(rows) - height, height };
            assert_eq!(Viewport { scroll_top: 0, height }.visible(rows).start, 0);
            assert_eq!(bottom.visible(rows).end, rows);
            assert!(bottom.to_fetch(rows).start <= bottom.visible(rows).start && rows <= bottom.to_fetch(rows).end);
        }
    }
}
