//! Tells a thread's problem and its solution from its chatter, by who said what when.

use unicode_segmentation::UnicodeSegmentation;

use crate::locale::Language;
use crate::message::SmallTalk;

/// People send one thought as several messages.
const MOST_POSTS: usize = 4;
/// The least weight of a reply, of more from the same helper, and of an asker's own account beside a reply.
const REMARK: usize = 4;
const ADDITION: usize = 8;
const ACCOUNT: usize = 14;

/// By a person. What bots write is left out beforehand.
#[derive(Debug, Clone, Default)]
pub(crate) struct Post {
    /// Anything that tells the authors apart.
    pub author: String,
    pub text: String,
    pub is_staff: bool,
    /// Marked as the answer, or pinned.
    pub is_accepted: bool,
    /// Approving reactions.
    pub votes: u64,
    /// The position of the post that it is a reply to.
    pub replies_to: Option<usize>,
}

/// Positions among the posts, in order. Neither is empty.
#[derive(Debug, PartialEq)]
pub(crate) struct Chosen {
    pub problem: Vec<usize>,
    pub solution: Vec<usize>,
}

/// The first post opens the thread. Unless it `is_marked_solved`, a reply needs someone's approval to count.
pub(crate) fn choose(posts: &[Post], is_marked_solved: bool) -> Option<Chosen> {
    let accepted: Vec<usize> =
        (1..posts.len()).filter(|&at| posts[at].is_accepted && !posts[at].text.is_empty()).collect();
    let solution = if accepted.is_empty() { solution(posts, is_marked_solved) } else { accepted };
    let first = *solution.first()?;
    let details =
        (1..first).filter(|&at| posts[at].author == posts[0].author && says_something(&posts[at].text));
    let details = details.take_while(|&at| !SmallTalk::opens_with_failure(&posts[at].text));
    Some(Chosen { problem: std::iter::once(0).chain(details).take(MOST_POSTS).collect(), solution })
}

fn solution(posts: &[Post], is_marked_solved: bool) -> Vec<usize> {
    let is_askers = |at: &usize| posts[*at].author == posts[0].author;
    let has_failed = |at: &usize| is_askers(at) && SmallTalk::opens_with_failure(&posts[*at].text);
    // Whatever came before "that didn't work" did not.
    let start = (1..posts.len()).rfind(has_failed).map_or(1, |at| at + 1);
    let thanks = (start..posts.len()).rfind(|at| is_askers(at) && has_thanks(&posts[*at].text));
    let is_help = |at: &usize| {
        !is_askers(at) && says_something(&posts[*at].text) && !SmallTalk::opens_with_failure(&posts[*at].text)
    };
    let replies: Vec<usize> = (start..thanks.unwrap_or(posts.len())).filter(is_help).collect();
    let most_votes = replies.iter().map(|&at| posts[at].votes).max().filter(|votes| *votes > 0);
    // Jokes and asides are short, and of two real suggestions the later is the one that ended it.
    let best_of = |is_wanted: &dyn Fn(usize) -> bool| {
        let wanted = || replies.iter().copied().filter(|&at| is_wanted(at));
        let heaviest = wanted().map(|at| weight(&posts[at].text)).max()?;
        wanted().rfind(|&at| 2 * weight(&posts[at].text) >= heaviest)
    };
    let best = best_of(&|at| thanks.is_some_and(|thanks| posts[thanks].replies_to == Some(at)))
        .or_else(|| best_of(&|at| Some(posts[at].votes) == most_votes))
        .or_else(|| best_of(&|at| thanks.is_none() && posts[at].is_staff))
        .or_else(|| best_of(&|_| thanks.is_some() || is_marked_solved));
    let belongs = |at: &usize| {
        best.is_some_and(|best| {
            *at == best || (posts[*at].author == posts[best].author && weight(&posts[*at].text) >= ADDITION)
        })
    };
    let mut solution: Vec<usize> = replies.iter().copied().filter(belongs).collect();
    // Askers often end by saying what it was, or solve it themselves.
    let is_account = |at: &usize| {
        let (text, least) = (&posts[*at].text, if best.is_some() { ACCOUNT } else { REMARK });
        let is_approved = has_thanks(text) || (is_marked_solved && thanks.is_none());
        is_askers(at)
            && best < Some(*at)
            && is_approved
            && !text.contains(['?', '？'])
            && weight(text) >= least
    };
    solution.extend((start..posts.len()).filter(is_account).max_by_key(|&at| weight(&posts[at].text)));
    solution.split_off(solution.len().saturating_sub(MOST_POSTS))
}

fn clauses(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive([',', '.', '!', '?', ':', ';', '\n', '。', '、', '？'])
        .filter(|clause| clause.contains(char::is_alphanumeric))
}

fn has_thanks(text: &str) -> bool {
    clauses(text)
        .any(|clause| matches!(SmallTalk::of(clause, Language::ENGLISH), Some((SmallTalk::Thanks, _))))
}

fn says_something(text: &str) -> bool {
    weight(text) >= REMARK
}

/// Its words outside questions and small talk. Code counts for more.
fn weight(text: &str) -> usize {
    let is_plain =
        |clause: &&str| !clause.ends_with(['?', '？']) && SmallTalk::of(clause, Language::ENGLISH).is_none();
    clauses(text).filter(is_plain).flat_map(str::unicode_words).count()
        + if text.contains('`') { ADDITION } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is an author's letter and a text. `a` asks.
    fn posts(lines: &[&str]) -> Vec<Post> {
        let post = |line: &&str| Post {
            author: line[..1].to_owned(),
            text: line[2..].to_owned(),
            ..Post::default()
        };
        ["a The export stops at half."].iter().chain(lines).map(post).collect()
    }

    fn solution_of(lines: &[&str]) -> Vec<usize> {
        choose(&posts(lines), true).map_or_else(Vec::new, |chosen| chosen.solution)
    }

    #[test]
    fn the_solution_is_what_the_asker_thanked_for() {
        let thread = posts(&[
            "b which version are you on?",
            "a I am on version 4 of the app",
            "c Try to clear the cache first.",
            "a didn't work, sadly",
            "d same problem",
            "b Raise the limit in the settings of the exporter.",
            "b `limit = 9`",
            "a thanks, that worked!",
            "e Buy my course on exporting things today",
        ]);
        assert_eq!(choose(&thread, true), Some(Chosen { problem: vec![0, 2], solution: vec![6, 7] }));
    }

    #[test]
    fn a_last_joke_is_no_solution() {
        let fix = "b The spool folder is full, so move it with `spool.path` in the settings.";
        assert_eq!(
            solution_of(&[
                fix,
                "a green again",
                "b plenty of time to break it",
                "c half the guides are wrong"
            ]),
            [1]
        );
    }

    #[test]
    fn askers_may_solve_it_themselves() {
        assert_eq!(solution_of(&["a Fixed it, the disk was simply full."]), [1]);
        assert_eq!(
            solution_of(&[
                "b Look at the free space there.",
                "a Thanks! The disk that holds the spool folder was full, so I have moved that folder."
            ]),
            [1, 2]
        );
    }

    #[test]
    fn a_thread_that_says_no_solution_gives_none() {
        assert!(solution_of(&["a nvm, fixed"]).is_empty());
        assert!(solution_of(&["b Try to clear the cache first.", "a still broken"]).is_empty());
        assert_eq!(choose(&posts(&["b I see this every single day."]), false), None);
    }

    #[test]
    fn acceptance_beats_votes_and_votes_beat_order() {
        let mut thread = posts(&[
            "b Raise the limit in the settings.",
            "c Split the file in two.",
            "d Buy a much larger disk.",
        ]);
        thread[2].votes = 3;
        assert_eq!(choose(&thread, false).unwrap().solution, [2]);
        thread[1].is_accepted = true;
        assert_eq!(choose(&thread, false).unwrap().solution, [1]);
    }
}
