//! Splitting text into terms: words, pairs of words, and runs of 3 and 4 letters within a word.
//!
//! Stored models depend on these rules, so changing one needs a new version of the format.

use crate::table::label_key;

/// Starts a run of letters, which tells it from a word.
pub const GRAM_MARK: char = '~';

/// No term holds it, so it can join a list of them.
pub const SEPARATOR: char = '_';

/// With more digits between two spaces, they are a phone number, an account or the like.
const MAX_DIGITS: usize = 4;

/// Gives `visit` each term, and the word or pair that it comes from. Returns how many words there are.
pub fn for_each_term(text: &str, with_grams: bool, visit: &mut dyn FnMut(&str, &str)) -> usize {
    let (mut pair, mut gram, mut count) = (String::new(), String::new(), 0);
    for_each_word(text, &mut |word| {
        visit(word, word);
        if count > 0 {
            pair.push(' ');
            pair.push_str(word);
            visit(&pair, &pair);
        }
        word.clone_into(&mut pair);
        count += 1;
        // Pieces of a code would tell the order in which codes were given out.
        if !with_grams || word.starts_with(stands_alone) || digits_in(word) > 0 {
            return;
        }
        let mut recent = ['\0', '\0', '\0', '<'];
        for letter in word.chars().chain(['>']) {
            recent = [recent[1], recent[2], recent[3], letter];
            for start in (0..2).filter(|&start| recent[start] != '\0') {
                gram.clear();
                gram.push(GRAM_MARK);
                recent[start..].iter().for_each(|&letter| gram.push(letter));
                visit(&gram, word);
            }
        }
    });
    count
}

/// In lower case and without accents. An address is the word `@`, and a long number's parts are `#`.
fn for_each_word(text: &str, visit: &mut dyn FnMut(&str)) {
    let mut word = String::new();
    let mut finish = |word: &mut String, is_code: bool| {
        if !word.is_empty() {
            visit(if is_code && digits_in(word) > 0 { "#" } else { word });
        }
        word.clear();
    };
    for part in label_key(text, false).split_inclusive(ends_chunk) {
        let (chunk, end) = part.split_at(part.trim_end_matches(ends_chunk).len());
        let is_code = digits_in(chunk) > MAX_DIGITS;
        for letter in if is_address(chunk) { "@" } else { chunk }.chars().chain(end.chars()) {
            match letter {
                '\'' | '’' | '\u{300}'..='\u{36f}' | '\u{fe0f}' => {}
                // The marks that voice a kana.
                '\u{3099}' | '\u{309a}' => word.push(letter),
                SEPARATOR | '\0'..=' ' => finish(&mut word, is_code),
                _ => {
                    if stands_alone(letter) || word.starts_with(stands_alone) {
                        finish(&mut word, is_code);
                    }
                    word.push(letter);
                }
            }
        }
        if end.is_empty() {
            finish(&mut word, is_code);
        }
    }
    finish(&mut word, false);
}

fn ends_chunk(letter: char) -> bool {
    letter == ' ' || is_unspaced(letter)
}

/// Of e-mail or of the web.
pub fn is_address(chunk: &str) -> bool {
    chunk.split_once('@').is_some_and(|it| !it.0.is_empty() && it.1.contains('.'))
        || chunk.split_once(':').is_some_and(|it| it.1.starts_with("//"))
}

pub fn digits_in(word: &str) -> usize {
    let is_digit = |it: &char| matches!(it, '0'..='9' | '٠'..='٩' | '۰'..='۹' | '०'..='९' | '০'..='৯' | '๐'..='๙');
    word.chars().filter(is_digit).count()
}

/// Chinese and Japanese have no spaces, so each character is a word, and pairs find the longer ones.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}

/// Those characters, punctuation, symbols and emoji.
pub fn stands_alone(letter: char) -> bool {
    letter.is_ascii_punctuation()
        || matches!(letter, '¡'..='¿' | '×' | '÷' | '،' | '؛' | '؟' | '۔' | '।' | '॥')
        || matches!(letter, '\u{2000}'..='\u{2bff}' | '\u{2e00}'..='\u{9fff}' | '\u{1f000}'..)
}

/// A word or a pair as it would be written.
pub fn spelling(term: &str) -> String {
    let is_unspaced = term.starts_with(is_unspaced) && term.ends_with(is_unspaced);
    term.chars().filter(|&letter| letter != ' ' || !is_unspaced).collect()
}

#[cfg(test)]
mod tests {
    fn terms(text: &str, with_grams: bool) -> String {
        let mut found = Vec::new();
        super::for_each_term(text, with_grams, &mut |term, _| found.push(term.to_owned()));
        found.join("|")
    }

    #[test]
    fn text_gives_words_pairs_and_runs_of_letters() {
        assert_eq!(terms("Café", true), "cafe|~<ca|~<caf|~caf|~cafe|~afe|~afe>|~fe>");
        assert_eq!(terms(" Don't\tGO!", false), "dont|go|dont go|!|go !");
        assert_eq!(terms("故障a", false), "故|障|故 障|a|障 a");
        assert_eq!(terms("data_set", false), "data|set|data set");
    }

    #[test]
    fn addresses_and_codes_leave_no_piece_of_themselves() {
        assert_eq!(terms("ann.lee@example.org", true), "@");
        assert_eq!(terms("https://example.org/ann", true), "@");
        assert_eq!(terms("x07700900123", true), "#");
        assert_eq!(terms("联ann@example.org系", true), "联|@|联 @|系|@ 系");
        assert_eq!(terms("555-0134", true), "#|-|# -|#|- #");
        assert_eq!(terms("٠١٢٣٤٥", true), "#");
        assert_eq!(terms("ab12", true), "ab12");
    }
}
