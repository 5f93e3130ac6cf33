//! Small pictures that must stay as they are, within what adapters differ by.
//!
//! When a change of look is meant, `MURMUR_WRITE_GOLDEN=1` draws them anew. Open them before you commit them.

use std::{fs, io::Cursor, path::Path};

use crate::support::{Folder, project_path};

fn pixels(png: &Path) -> Vec<[u8; 3]> {
    let mut reader = png::Decoder::new(Cursor::new(fs::read(png).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

#[test]
fn pictures_are_as_they_were() {
    for name in ["shapes", "specks", "sky", "sea", "meshes"] {
        let (folder, golden) = (Folder::new(), project_path(&format!("tests/golden/{name}.png")));
        fs::copy(golden.with_extension("toml"), folder.path("scene.toml")).unwrap();
        folder.murmur("render scene.toml --steps 5 --size 320x180 --out now.png");
        if std::env::var_os("MURMUR_WRITE_GOLDEN").is_some() {
            fs::copy(folder.path("now.png"), &golden).unwrap();
        }
        let (now, then) = (pixels(&folder.path("now.png")), pixels(&golden));
        let differs =
            |(now, then): &(&[u8; 3], &[u8; 3])| now.iter().zip(*then).any(|(now, then)| now.abs_diff(*then) > 8);
        let changed = now.iter().zip(&then).filter(differs).count();
        assert!(now.len() == then.len() && changed <= 60, "{name}: {changed} pixels have changed");
    }
}
