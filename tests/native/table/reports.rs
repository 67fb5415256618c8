//! Tables as reports, loggers, surveys and statistics packages lay them out.

use sherwood::base::error::Place;

use super::*;
use crate::support::Random;

const HEAD: &str = "name,size,age\n";
const ROWS: &str = "ann,1.5,30\nbo,2,41\n";
const CLEAN: &str = "name: 'ann' 'bo'; size: 1.5 2; age: 30 41";

/// Reports every case that fails.
#[track_caller]
fn check<File: AsRef<str>>(cases: impl IntoIterator<Item = (File, &'static str, &'static str)>) {
    let mut failures = Vec::new();
    for (file, expected, codes) in cases {
        let file = file.as_ref();
        let found = read_with(file, "{}").map(|it| (contents(&it), warning_codes(&it).join(" ")));
        if found != Ok((expected.to_owned(), codes.to_owned())) {
            failures.push(format!("{file:?} gave {found:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn comments_are_left_out() {
    let long = "# a; \"b; c\n".repeat(200) + "# end\n";
    let above = ["# by a, b, c\n", "# one\n# two, 2\n", "# x,,\n#,,\nNo.,,1\n", "#v: 1\n", &long];
    check(above.map(|above| (format!("{above}{HEAD}{ROWS}"), CLEAN, "title-rows")));
    let among = ["# restart\n", "#restart\n", "# a, b, c\n", "# a,b,c,d\n", "# x,,\n"];
    check(among.map(|it| (format!("{HEAD}ann,1.5,30\n{it}bo,2,41\n"), CLEAN, "note-rows")));
    check([
        ("#,hex\n1,#f00\n2,#0f0\n", "#: 1 2; hex: '#f00' '#0f0'", ""),
        ("hex,n\n#f00,1\n# 2,2\n#N/A,3\n", "hex: '#f00' '# 2' _; n: 1 2 3", ""),
        ("# v2\n# of legs,n\n4,1\n2,5\n", "# of legs: 4 2; n: 1 5", "title-rows"),
    ]);
}

#[test]
fn footers_are_left_out() {
    let footers = [
        "\nSource: the office",
        "Source: the office,,\n",
        "Source: a, b, c, d\n",
        "(2 rows)\n",
        "\nExported:,2024-01-05,\n",
        ",,\nAges in years,,\n",
        "\nNotes\n1) provisional\n\"a, b\"\nx,y,z,w\nc\nd\n",
        "These figures are rounded to the year\n",
    ];
    check(footers.map(|footer| (format!("{HEAD}{ROWS}{footer}"), CLEAN, "note-rows")));
    check([
        ("a,b\n1,2\n3,4\nExported today,\n", "a: 1 3; b: 2 4", "note-rows"),
        ("a,b\nAl Bo,2\nCy Di,4\nEd Fox,\n", "a: 'Al Bo' 'Cy Di' 'Ed Fox'; b: 2 4 _", ""),
        ("a,b\nx,2\nNote: y,4\nsource,\n", "a: 'x' 'Note: y' 'source'; b: 2 4 _", ""),
        ("a,b\nx,2\n\nEd Fox,\ny,3\n", "a: 'x' 'Ed Fox' 'y'; b: 2 _ 3", ""),
    ]);
}

#[test]
fn short_rows_are_filled_but_a_cut_is_noticed() {
    check([
        ("a;b;c\nx;1;\ny;2\nz;3\n", "a: 'x' 'y' 'z'; b: 1 2 3; c: _ _ _", "short-rows"),
        ("a,b,c\nx,1\ny\nz,3,4\n", "a: 'x' 'y' 'z'; b: 1 _ 3; c: _ _ 4", "short-rows"),
    ]);
    let whole = "day,city,n\n2024-01-02,New York\n2024-01-03,Lyon,5\n2024-01-04,New York,6";
    for end in whole.rfind('\n').unwrap() + 2..=whole.rfind(',').unwrap() {
        assert_fails(read_with(&whole[..end], "{}"), Code::RaggedRow, Some(4), "cut off");
    }
    let shifted = "a,b,c\n1,x,2\ny,3\n4,z,5\n";
    assert_fails(read_with(shifted, "{}"), Code::RaggedRow, Some(3), "2 cells");
    let broken = format!("a,b,c\n{}1,two\nlines,y\n2,x,y\n", "1,x,y\n".repeat(20));
    assert_fails(read_with(broken, "{}"), Code::RaggedRow, Some(22), "line break");
}

#[test]
fn two_rows_may_name_the_columns() {
    let joined = "joined-header";
    check([
        (",A,,B,\nid,x,y,x,y\n1,2,3,4,5\n", "id: 1; A x: 2; A y: 3; B x: 4; B y: 5", joined),
        (",A,A\n,x,y\nid,,\nk,2,3\nl,4,5\n", "id: 'k' 'l'; A x: 2 4; A y: 3 5", joined),
        ("id,Q,\n,p,q\n1,p,\n2,,q\n", "id: 1 2; Q p: 'p' _; Q q: _ 'q'", joined),
        (
            "Sales,,,,\n,2019,,2020,\nid,m,f,m,f\nk,2,3,4,5\n",
            "id: 'k'; 2019 m: 2; 2019 f: 3; 2020 m: 4; 2020 f: 5",
            "title-rows joined-header",
        ),
        ("a,b,c\n,-,-\nx,1,4\ny,2,5\nz,3,6\n", "a: 'x' 'y' 'z'; b: 1 2 3; c: 4 5 6", "units-row"),
        ("a,b\n,(kg)\nx,1\ny,2\nz,3\n", "a: 'x' 'y' 'z'; b: 1 2 3", "units-row"),
        ("a,b\nAge?,Pay?\n{1},{2}\n1,2\n3,4\n5,6\n", "a: 1 3 5; b: 2 4 6", "units-row"),
    ]);
}

#[test]
fn years_name_columns_only_above_other_numbers() {
    check([
        ("land,2019,2020\nfr,1,2\n", "land: 'fr'; 2019: 1; 2020: 2", ""),
        ("2020,2010\n1.5,2\n3,4\n", "2020: 1.5 3; 2010: 2 4", ""),
        ("2019,2020,2021\n1900,1850,1999\n", "2019: 1900; 2020: 1850; 2021: 1999", ""),
        ("1990,2001\n1985,2020\n", "f0: 1990 1985; f1: 2001 2020", "no-header"),
    ]);
}

#[test]
fn row_names_get_a_column() {
    let renamed = "renamed-columns";
    check([
        ("a\tb\nr\t1.5\t2\ns\t2.5\t3\n", "f0: 'r' 's'; a: 1.5 2.5; b: 2 3", renamed),
        ("\"a\" \"b\"\n\"1\" 5 \"x y\"\n\"2\" 6 \"z\"\n", "f0: 1 2; a: 5 6; b: 'x y' 'z'", renamed),
        ("\"a\"\n\"r\",5\n\"s\",6\n", "f0: 'r' 's'; a: 5 6", renamed),
    ]);
    let commas = "name,age\nSmith, Jo,30\nDoe, Al,41\n";
    assert_fails(read_with(commas, "{}"), Code::RaggedRow, Some(2), "quotes");
}

#[test]
fn spaces_may_align_columns() {
    check([
        ("name  size age\nann    1.5  30\n bo    2    41 \n", CLEAN, ""),
        ("name size age\n---- ---- ---\nann 1,5 30\nbo 2,0 41\n", CLEAN, ""),
        ("# name size age\nann 1.5 30\nbo 2 41\n", CLEAN, ""),
        ("|name|size|age|\n|---|---|---|\n|ann|1.5|30|\n|bo|2|41|\n", CLEAN, ""),
        ("  1.5  2\n 11.5 12\n", "f0: 1.5 11.5; f1: 2 12", "no-header"),
        (
            "1  2  3\t\"a b\"\n4  5  6\t\"a b\"\n",
            "f0: 1 4; f1: 2 5; f2: 3 6; f3: 'a b' 'a b'",
            "no-header",
        ),
        ("city      n\nNew York  1\nLyon      2\n", "city: 'New York' 'Lyon'; n: 1 2", ""),
        ("street\n1 High St\n2 Low Rd\n", "street: '1 High St' '2 Low Rd'", ""),
        ("full name\nAl Bo\nCy Di\n", "full name: 'Al Bo' 'Cy Di'", ""),
    ]);
    check([(
        "name  town\nAl Bo  Lyon\nCy     Nice\n",
        "name: 'Al Bo' 'Cy'; town: 'Lyon' 'Nice'",
        "",
    )]);
    let blank = "name  age  wt\nAnn    31  60\nBob        70\nCy     55  80\n";
    assert_fails(read_with(blank, "{}"), Code::RaggedRow, Some(3), "2 cells");
    let gap = format!("a b c\n{}4   6\n7 8 9\n", "1 2 3\n".repeat(5));
    assert_fails(read_with(gap, "{}"), Code::RaggedRow, Some(7), "2 cells");
}

#[test]
fn a_stray_quote_joins_no_rows() {
    check([
        (
            "a\tb\ty\nk\t\"o\t1\nl\tp\t2\nm\t3\"\t3\n",
            "a: 'k' 'l' 'm'; b: '\"o' 'p' '3\"'; y: 1 2 3",
            "",
        ),
        ("a,b,y\nk,\"o,1\nl,p,2\nm,3\",3\n", "a: 'k' 'l' 'm'; b: '\"o' 'p' '3\"'; y: 1 2 3", ""),
        ("a\tb\n1\t\"o\n2\tp\n", "a: 1 2; b: '\"o' 'p'", ""),
        ("a,b,y\nk,\"o,p\nq,r\",1\n", "a: 'k'; b: 'o,p\nq,r'; y: 1", ""),
        ("a\tb\n1\t\"o\np\"\n", "a: 1; b: 'o\np'", ""),
    ]);
}

#[test]
fn totals_are_left_out_only_if_they_add_up() {
    check([
        (format!("{HEAD}{ROWS}Total,3.5,71\n"), CLEAN, "total-row"),
        (format!("{HEAD}All pupils,3.5,35.5\n{ROWS}"), CLEAN, "total-row"),
        (format!("{HEAD}{ROWS}\nGrand total,,71\n\nSource: us\n"), CLEAN, "note-rows total-row"),
        (format!("{HEAD}{ROWS}Total:,,71\n"), CLEAN, "total-row"),
        (format!("{HEAD}{ROWS}\nGrand total:,,71\n"), CLEAN, "note-rows"),
        (
            "a,n\nAll Hallows,1\nb,2\nc,4\nSum,7\n".into(),
            "a: 'All Hallows' 'b' 'c'; n: 1 2 4",
            "total-row",
        ),
        ("k,n\na,33\nb,33\nc,33\nTotal,100\n".into(), "k: 'a' 'b' 'c'; n: 33 33 33", "total-row"),
        ("k,n\na,-5\nb,8\nc,-3\nTotal,0\n".into(), "k: 'a' 'b' 'c'; n: -5 8 -3", "total-row"),
        (
            "k,n\na,0\nall,0\na,1\nb,0\nall,1\nb,2\n".into(),
            "k: 'a' 'all' 'a' 'b' 'all' 'b'; n: 0 0 1 0 1 2",
            "",
        ),
        ("id;n\n1;1,5\n2;2,25\nSumme;3,75\n".into(), "id: 1 2; n: 1.5 2.25", "total-row"),
        (
            "oil,n\nBP,1\nEni,2\nTotal,5\nEsso,4\n".into(),
            "oil: 'BP' 'Eni' 'Total' 'Esso'; n: 1 2 5 4",
            "",
        ),
    ]);
}

#[test]
fn a_paged_report_with_subtotals_is_its_plain_table() {
    let mut random = Random(13);
    for _ in 0..100 {
        let heading = "Sales report,,,\nregion,shop,units,price\n";
        let (mut plain, mut report) = ("region,shop,units,price\n".to_owned(), heading.to_owned());
        let (mut all, mut lines) = (0, Vec::new());
        for region in 0..2 + random.below(4) {
            let mut sum = 0;
            for shop in 0..2 + random.below(4) {
                let units = 1 + random.below(1000);
                let row = format!("r{region},s{shop},{units},{}.5\n", random.below(9));
                lines.push(Place::Line(report.lines().count() + 1));
                (plain, report, sum) = (plain + &row, report + &row, sum + units);
            }
            report += &format!("r{region},Subtotal,{sum},\n{}", random.pick(&["", heading]));
            all += sum;
        }
        let table = read(format!("{report}TOTAL,,{all},\n"));
        assert_eq!(table.columns(), read(plain).columns(), "{report}");
        assert_eq!((0..table.rows()).map(|row| table.place(row)).collect::<Vec<_>>(), lines);
    }
}

#[test]
fn a_name_that_is_a_sum_by_chance_stays() {
    let mut random = Random(5);
    let row = |_| format!("{},{}\n", random.pick(&["BP", "Eni", "Total"]), 1 + random.below(9));
    assert_eq!(read(format!("oil,n\n{}", (0..3000).map(row).collect::<String>())).rows(), 3000);
}
