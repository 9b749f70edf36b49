//! Only the assignment's column changes, and no student gets another's mark.

mod columns;
mod files;
mod students;

use common::Silent;

use super::*;

// In each export, `{}` is Zoë's cell and then the second Sam's.
const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Bot (8),Quiz (7),Final Score\n\
    ,,,,,,Manual Posting,,\n\
    \x20   Points Possible,,,,,,100.00,10.00,(read only)\n\
    \"Núñez, Zoë\",11,0091,zoe,A,- missed week 3,{},9.5,90\n\
    \"Lee, Sam\",12,0092,sam1,A,\"two\nlines\",,-1.50,80\n\
    \"Lee, Sam\",13,0093,sam2,A,\"\"\"Sammy\"\"\",{},8,70\n\
    \"=Absent(), Al\",14,0094,al,A, padded ,55,,0\n";

const WORKSHEET: &str = "Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\
    \"Grade can be changed\",\"Last modified (grade)\",\"Feedback comments\"\n\
    \"Participant 11\",\"Zoë Núñez\",zoe@example.edu,Submitted,{},100.00,Yes,-,\"- see me\"\n\
    \"Participant 12\",\"Sam Lee\",sam1@example.edu,\"No submission\",,100.00,Yes,-,\n\
    \"Participant 13\",\"Sam Lee\",sam2@example.edu,Submitted,{},100.00,Yes,-,\n\
    \"Participant 14\",\"Al Absent\",al@example.edu,Submitted,55.00,100.00,Yes,\"1 May, 9:00\",\n";

const MOODLE: &str = "\"First name\",\"Last name\",\"ID number\",Institution,Department,\
    \"Email address\",\"Assignment: Bot (Real)\",\"Assignment: Bot (Feedback)\",\
    \"Course total (Real)\",\"Last downloaded from this course\"\n\
    Zoë,Núñez,0091,,,zoe@example.edu,{},,9.50,1772359200\n\
    Sam,Lee,0092,,,sam1@example.edu,-,,-,1772359200\n\
    Sam,Lee,0093,,,sam2@example.edu,{},+1,8.00,1772359200\n\
    Al,Absent,0094,,,al@example.edu,55.00,,55.00,1772359200\n";

const BLACKBOARD: &str = "\"Last Name\",\"First Name\",\"Username\",\"Student ID\",\
    \"Total [Total Pts: up to 110 Score] |5\",\"Bot [Total Pts: 100 Score] |8\"\n\
    \"Núñez\",\"Zoë\",\"zoe\",\"0091\",\"9.50\",\"{}\"\n\
    \"Lee\",\"Sam\",\"sam1\",\"0092\",\"\",\"Needs Grading\"\n\
    \"Lee\",\"Sam\",\"sam2\",\"0093\",\"8.00\",\"{}\"\n\
    \"Absent\",\"Al\",\"al\",\"0094\",\"55.00\",\"55.00\"\n";

const BRIGHTSPACE: &str = "OrgDefinedId,Username,Last Name,First Name,Email,\
    Bot Points Grade <Numeric MaxPoints:100 Weight:10>,Bot Scheme Symbol,\
    Calculated Final Grade Numerator,End-of-Line Indicator\n\
    #0091,#zoe,Núñez,Zoë,zoe@example.edu,{},,9.5,#\n\
    #0092,#sam1,Lee,Sam,sam1@example.edu,,,,#\n\
    #0093,#sam2,Lee,Sam,sam2@example.edu,{},,8,#\n\
    #0094,#al,Absent,Al,al@example.edu,55,F,55,#\n";

const EXPORTS: [&str; 5] = [CANVAS, WORKSHEET, MOODLE, BLACKBOARD, BRIGHTSPACE];

fn filled(export: &str, [zoe, sam]: [&str; 2]) -> String {
    export.replacen("{}", zoe, 1).replacen("{}", sam, 1)
}

fn blank(export: &str) -> String {
    filled(export, ["", ""])
}

/// The grades of `authors`, each written as `name|id|email`. The first gets 7.5, and the others 9.
fn class(platform: Platform, authors: &[&str]) -> Vec<Grade> {
    let grade = |(index, author): (usize, &&str)| {
        let mut parts = author.split('|').map(String::from);
        let [student, id, email] = [(); 3].map(|()| parts.next().unwrap_or_default());
        let (entrant, total) = ("team".into(), if index == 0 { 7.5 } else { 9.0 });
        Grade { student, id, email, entrant, total, platform, ..Grade::default() }
    };
    authors.iter().enumerate().map(grade).collect()
}

/// Zoë, who can be found only by her name, and the second Sam.
fn zoe_and_sam() -> Vec<Grade> {
    class(Platform::Gradescope, &["Zoë Núñez", "Sam Lee|93|sam2@example.edu"])
}

fn merge(grades: &[Grade], file: impl AsRef<[u8]>, title: &str) -> Result<(Gradebook, Merged)> {
    let mut gradebook = Gradebook::parse(file.as_ref(), Path::new("e.csv"))?.expect("a gradebook");
    let assignment = Assignment { title, is_title_given: true, points: 100.0 };
    let merged = gradebook.merge(grades, &assignment, &Silent)?;
    Ok((gradebook, merged))
}

#[track_caller]
fn merged_text(grades: &[Grade], file: &str, title: &str) -> String {
    String::from_utf8(merge(grades, file, title).unwrap().0.bytes()).unwrap()
}

#[track_caller]
fn refusal(grades: &[Grade], file: impl AsRef<[u8]>, title: &str) -> String {
    let error = merge(grades, file, title).err().expect("an error");
    assert!(error.is_input());
    error.summary()
}
