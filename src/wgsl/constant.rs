//! A number that both Rust and a shader need is stated in the shader. Rust reads it there as it compiles.

/// The value of the line `const NAME = …;` in a module of `shaders/`. It is a compile error if there is none.
macro_rules! from_shader {
    ($module:literal, $name:ident) => {
        $crate::wgsl::constant_in(
            include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $module, ".wesl")),
            concat!("\nconst ", stringify!($name), " = ").as_bytes(),
        ) as _
    };
}
pub(crate) use from_shader;

/// The `u32` literal, decimal or hexadecimal, that follows `start` in `text`.
pub(crate) const fn constant_in(text: &[u8], start: &[u8]) -> u32 {
    let (mut at, mut matched) = (0, 0);
    while matched < start.len() {
        assert!(at < text.len(), "the shader has no such constant");
        // Only the first byte of `start` is a line break.
        matched = if text[at] == start[matched] { matched + 1 } else { (text[at] == start[0]) as usize };
        at += 1;
    }
    let (radix, mut at, mut number) = if text[at + 1] == b'x' { (16, at + 2, 0) } else { (10, at, 0) };
    while let Some(digit) = (text[at] as char).to_digit(radix) {
        (number, at) = (number * radix + digit, at + 1);
    }
    assert!(text[at] == b'u' && text[at + 1] == b';', "the constant is not a plain u32");
    number
}

#[test]
fn a_constant_is_found_by_its_whole_name() {
    let text = b"// const A = 1u;\n\nconst AB = 20u;\nconst A = 0x1fu;\nconst C = 0u;\n";
    let found = ["AB", "A", "C"].map(|name| constant_in(text, format!("\nconst {name} = ").as_bytes()));
    assert_eq!(found, [20, 31, 0]);
}
