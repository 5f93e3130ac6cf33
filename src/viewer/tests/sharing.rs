//! Links, recent work, and the size of the text.

use super::*;

#[test]
fn a_small_change_to_a_preset_gives_a_short_link_with_a_code() {
    let mut viewer = Viewer::open("meadow");
    viewer.slide("Vision", 22.0);
    viewer.click("Share tab");
    assert!(!viewer.shows("Enlarge the QR code"));
    viewer.type_into(Role::TextInput, "Web viewer", "https://example.org/flock/");
    viewer.click_all(&["Copy the link", "Enlarge the QR code"]);
    let (overlay, studio) = viewer.0.state();
    let link = overlay.sharing.link(studio).unwrap();
    assert!(overlay.errands == [Errand::CopyLink] && link.len() < 300 && viewer.shows("Close the QR code"), "{link}");
    assert_eq!(
        (Scenario::title_of_link(&link).as_str(), Scenario::from_link(&link)),
        ("meadow", Ok(viewer.scenario()))
    );
}

#[test]
fn the_gallery_brings_back_work_that_was_left() {
    let mut viewer = Viewer::open("vicsek");
    viewer.slide("Noise", 99.0);
    let changed = viewer.scenario();
    viewer.click_all(&["Presets", "Open shy", "Presets"]);
    assert!(viewer.shows("MODELS TO STUDY"));
    viewer.click("vicsek, unsaved");
    assert!(viewer.scenario() == changed && !viewer.shows("RECENT WORK"));
}

#[test]
fn text_grows_for_a_projector_and_comes_back() {
    let mut viewer = Viewer::open("shy");
    let zooms = [(); 3].map(|()| {
        viewer.0.get_by_label("Text size").click_accesskit();
        viewer.settle();
        viewer.0.ctx.zoom_factor()
    });
    assert_eq!(zooms, [1.25, 1.5, 1.0]);
}
