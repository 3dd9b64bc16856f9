//! Saving, reloading, merging and recovering, on real files.

use std::fs;

use super::*;
use crate::edit::merge::Side;
use crate::edit::{Buffer, Edit, Part, Patch, Step};
use std::path::PathBuf;

const HEADER: &str = "pico-8 cartridge // http://www.pico-8.com\nversion 41\n__lua__\n";

struct Folder(tempfile::TempDir);

impl Folder {
    fn open(code: &str, includes: &[(&str, &str)]) -> (Folder, Project) {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("game.p8", &format!("{HEADER}{code}\n"));
        includes.iter().for_each(|(name, text)| folder.write(name, text));
        let project = folder.reopen();
        (folder, project)
    }

    fn reopen(&self) -> Project {
        Project::open(&self.at("game"), Home::at(self.at("home"))).unwrap().0
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.at(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.at(name)).unwrap()
    }

    fn backups(&self) -> Vec<String> {
        let entries = fs::read_dir(self.at("home/backup")).into_iter().flatten();
        let mut texts: Vec<_> =
            entries.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
        texts.sort();
        texts
    }
}

fn prepend(project: &mut Project, buffer: Buffer, text: &str) {
    let edit = Edit::new("Typing", Patch::of_text(buffer, 0, "", text));
    project.workspace.apply(edit, Step::Open).unwrap();
}

#[test]
fn each_save_backs_up_what_it_overwrites() {
    let (folder, mut project) = Folder::open("a", &[]);
    for typed in ["b", "c"] {
        prepend(&mut project, Buffer::Code, typed);
        project.save(OnConflict::Leave).unwrap();
    }
    assert_eq!(folder.read("game.p8"), format!("{HEADER}cba\n"));
    assert_eq!(folder.backups(), [format!("{HEADER}a\n"), format!("{HEADER}ba\n")]);
    assert!(!project.workspace.has_unsaved_work());
}

#[test]
fn includes_keep_their_line_endings_and_their_art() {
    let library = format!("{HEADER}b\n__gff__\n01\n");
    let includes = [("a.lua", "\u{feff}a\r\n"), ("lib.p8", &library)];
    let (folder, mut project) = Folder::open("#include a.lua\n#include lib.p8", &includes);
    prepend(&mut project, Buffer::Include("a.lua".into()), "x\n");
    prepend(&mut project, Buffer::Include("lib.p8".into()), "y");
    project.save(OnConflict::Leave).unwrap();
    assert_eq!(folder.read("a.lua"), "\u{feff}x\r\na\r\n");
    assert_eq!(folder.read("lib.p8"), library.replace("\nb\n", "\nyb\n"));
}

#[test]
fn an_outside_change_is_reloaded_and_can_be_undone() {
    let (folder, mut project) = Folder::open("a", &[]);
    folder.write("game.p8", "");
    assert!(project.reload(Patience::TakeNow).error.is_some());
    folder.write("game.p8", &format!("{HEADER}b\n"));
    assert_eq!(project.reload(Patience::TakeNow).taken, [("game.p8".into(), vec![Part::Code])]);
    assert_eq!((project.source().text(), project.workspace.has_unsaved_work()), ("b", false));
    project.workspace.undo();
    assert_eq!((project.source().text(), project.workspace.has_unsaved_work()), ("a", true));
}

#[test]
fn a_change_on_both_sides_loses_neither() {
    let (folder, mut project) = Folder::open("a", &[]);
    let theirs = format!("{HEADER}theirs\n");
    prepend(&mut project, Buffer::Code, "mine ");
    folder.write("game.p8", &theirs);
    let Err(SaveError::Conflict(conflict)) = project.save(OnConflict::Replace) else {
        panic!("no conflict")
    };
    assert_eq!(folder.read("game.p8"), theirs);
    project.resolve(*conflict, |_| Side::Mine).unwrap();
    let mine = format!("{HEADER}mine a\n");
    assert_eq!(folder.backups(), [mine.clone(), theirs]);
    project.save(OnConflict::Leave).unwrap();
    assert_eq!(folder.read("game.p8"), mine);
}

#[test]
fn a_reload_of_code_keeps_unsaved_art() {
    let (folder, mut project) = Folder::open("a", &[]);
    project
        .workspace
        .apply(Edit::new("Pencil", project.workspace.rom_patches(0, &[7])), Step::Whole)
        .unwrap();
    folder.write("game.p8", &format!("{HEADER}b\n"));
    project.save(OnConflict::Leave).unwrap();
    assert!(folder.read("game.p8").starts_with(&format!("{HEADER}b\n__gfx__\n70")));
}

#[test]
fn no_round_trip_adds_a_newline() {
    for code in ["a", "a\n", "a\n\n"] {
        let (folder, _) = Folder::open(&format!("#include a.lua\n{code}"), &[("a.lua", code)]);
        for _ in 0..3 {
            let mut project = folder.reopen();
            prepend(&mut project, Buffer::Code, "\n");
            prepend(&mut project, Buffer::Include("a.lua".into()), "\n");
            project.save(OnConflict::Leave).unwrap();
        }
        assert_eq!(folder.read("game.p8"), format!("{HEADER}\n\n\n#include a.lua\n{code}\n"));
        assert_eq!(folder.read("a.lua"), format!("\n\n\n{code}"));
    }
}

#[test]
fn a_file_cut_short_anywhere_is_waited_for_and_not_written_over() {
    let body = format!("__gfx__\n{}\n__gff__\n01", "7".repeat(128));
    let (folder, mut project) = Folder::open(&format!("a\n{body}"), &[]);
    let before = project.workspace.cart().clone();
    let whole = format!("{HEADER}changed\n{body}\n");
    for end in 0..whole.len() - 2 {
        folder.write("game.p8", &whole[..end]);
        assert!(project.reload(Patience::Wait).is_unsettled, "cut at {end}");
    }
    assert_eq!(*project.workspace.cart(), before);
    prepend(&mut project, Buffer::Code, "mine\n");
    assert!(matches!(project.save(OnConflict::Leave), Err(SaveError::ChangedOnDisk { .. })));
    folder.write("game.p8", &whole);
    project.reload(Patience::Wait);
    assert_eq!(project.source().text(), "mine\nchanged");
}

#[test]
fn a_file_that_stays_short_is_believed_unless_it_is_blank() {
    let (folder, mut project) = Folder::open("a\nb", &[]);
    for (code, is_refused) in [("a\n", false), ("", true)] {
        folder.write("game.p8", &format!("{HEADER}{code}"));
        let earlier = std::time::SystemTime::now() - std::time::Duration::from_secs(3);
        fs::File::options()
            .write(true)
            .open(folder.at("game.p8"))
            .unwrap()
            .set_modified(earlier)
            .unwrap();
        assert_eq!(project.reload(Patience::Wait).error.is_some(), is_refused);
        assert_eq!(project.source().text(), "a");
    }
    project.save(OnConflict::Replace).unwrap();
    assert_eq!(folder.read("game.p8"), format!("{HEADER}a\n"));
}

#[test]
fn one_file_included_by_two_names_keeps_the_edits_of_both() {
    let (folder, mut project) =
        Folder::open("#include a.lua\n#include ./a.lua", &[("a.lua", "a\nb")]);
    prepend(&mut project, Buffer::Include("a.lua".into()), "1");
    let second = Edit::new("Typing", Patch::of_text(Buffer::Include("./a.lua".into()), 2, "", "2"));
    project.workspace.apply(second, Step::Whole).unwrap();
    assert!(matches!(project.save(OnConflict::Leave), Err(SaveError::Overtaken { .. })));
    project.save(OnConflict::Leave).unwrap();
    assert_eq!(folder.read("a.lua"), "1a\n2b");
}

#[test]
fn a_cstore_beside_unsaved_work_is_no_outside_change_later() {
    let (folder, mut project) = Folder::open("a\nb", &[]);
    prepend(&mut project, Buffer::Code, "x");
    project.store(0, &[1]).unwrap();
    project
        .workspace
        .apply(Edit::new("Pencil", project.workspace.rom_patches(0, &[2])), Step::Whole)
        .unwrap();
    folder.write("game.p8", &folder.read("game.p8").replace("\nb\n", "\nc\n"));
    assert!(project.reload(Patience::TakeNow).conflicts.is_empty());
    assert_eq!((project.source().text(), project.workspace.cart().rom[0]), ("xa\nc", 2));
}

#[test]
fn a_journal_is_offered_only_once_its_window_has_gone() {
    let (folder, mut first) = Folder::open("a\nb", &[]);
    let mut second = folder.reopen();
    let home = first.home().clone();
    let journals = [(&mut first, "1"), (&mut second, "2\n__gfx__\n")].map(|(project, typed)| {
        let mut journal = Journal::new(&home, |error| panic!("{error}"));
        prepend(project, Buffer::Code, typed);
        journal.record(project);
        journal
    });
    let is_journal = |it: &fs::DirEntry| it.path().extension().is_some_and(|it| it == "json");
    while fs::read_dir(home.journals()).into_iter().flatten().flatten().filter(is_journal).count()
        < 2
    {
        std::thread::yield_now();
    }
    assert_eq!(home.offers().0.len(), 0);

    let [_living, crashed] = journals;
    drop(crashed);
    folder.write("game.p8", &format!("{HEADER}a\nchanged since\n"));
    let (offers, mut third) = (home.offers().0, folder.reopen());
    assert_eq!((offers.len(), third.recover(&offers[0])), (1, Recovered::default()));
    assert_eq!(third.workspace.cart().code, "2\n__gfx__\na\nchanged since");
    offers[0].file_away(&third).unwrap();
    assert_eq!(home.offers().0.len(), 0);
}

#[test]
fn a_damaged_journal_is_reported_once_and_kept() {
    let (folder, project) = Folder::open("a", &[]);
    files::write_with_folders(&folder.at("home/journal/1.json"), b"{\"path").unwrap();
    assert_eq!([(); 2].map(|()| project.home().offers().1.len()), [1, 0]);
    assert_eq!(folder.read("home/journal/1.damaged"), "{\"path");
}

#[test]
fn a_failed_save_as_leaves_the_cart_its_name_and_its_unsaved_work() {
    let (folder, mut project) = Folder::open("#include gone.lua", &[]);
    prepend(&mut project, Buffer::Code, "a\n");
    let mut save_as = |name| project.save_as(&folder.at(name), OnConflict::Leave);
    assert!(matches!(save_as("new.p8.png"), Err(SaveError::WouldLose { .. })));
    assert!(matches!(save_as("no/folder.p8"), Err(SaveError::File(_))));
    assert_eq!((project.name().as_str(), project.workspace.has_unsaved_work()), ("game.p8", true));
    project.save(OnConflict::Leave).expect("a missing include does not block saving");
}

#[test]
fn a_missing_include_is_a_problem_until_it_is_back() {
    let (folder, mut project) = Folder::open("#include a.lua", &[("a.lua", "a")]);
    fs::remove_file(folder.at("a.lua")).unwrap();
    project.reload(Patience::TakeNow);
    assert_eq!(project.source().problems().len(), 1);
    folder.write("a.lua", "a");
    project.reload(Patience::TakeNow);
    assert_eq!(project.source().problems(), []);
}

#[test]
fn code_that_no_cart_can_hold_is_still_backed_up() {
    let (folder, mut project) = Folder::open("a", &[]);
    prepend(&mut project, Buffer::Code, "__gfx__\n");
    project.back_up_unsaved().unwrap();
    assert_eq!((folder.backups().len(), folder.backups()[0].as_str()), (2, "__gfx__\na"));
}
