//! Follows code fences line by line, for the passes that run before the parser and must leave code alone.

#[derive(Default)]
pub(super) struct Fences {
    open: Option<(char, usize)>,
}

impl Fences {
    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Whether `line` is code, or a fence around it.
    pub(super) fn is_code(&mut self, line: &str) -> bool {
        match self.open {
            Some((mark, length)) => {
                let fence = fence_of(line.trim_start_matches([' ', '\t', '>']));
                if fence.is_some_and(|(closer, run, info)| closer == mark && run >= length && info.is_empty())
                {
                    self.open = None;
                }
                true
            }
            None => {
                let text = line.trim_start_matches(|c: char| " \t>-*+.)".contains(c) || c.is_ascii_digit());
                self.open = fence_of(text).map(|(mark, length, _)| (mark, length));
                self.open.is_some()
            }
        }
    }
}

/// The mark, its count and the info string of a line that begins with a fence.
pub(super) fn fence_of(line: &str) -> Option<(char, usize, &str)> {
    let mark = line.chars().next().filter(|mark| "`~".contains(*mark))?;
    let info = line.trim_start_matches(mark);
    let length = line.len() - info.len();
    (length >= 3 && !(mark == '`' && info.contains('`'))).then_some((mark, length, info.trim()))
}
