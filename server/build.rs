//! Builds the browser half and gathers it with `style/` and `public/`, for `web::ui::assets` to embed.

use std::{
    env,
    fmt::Write,
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use brotli::enc::BrotliEncoderParams;
use wasm_bindgen_cli_support::Bindgen;

const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// Also in a debug build: the tests then run, and weigh, the module that is released.
const PROFILE: &str = "browser";
const BROWSER_SOURCES: [&str; 5] = ["app", "crates/browser", "crates/model", "Cargo.toml", "Cargo.lock"];

fn main() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut site = Site::new(out.join("site"))?;

    let font = site.add("inter.woff2", &fs::read(watched(root.join("public/inter.woff2")))?)?;
    let sheets: Result<Vec<_>, _> = watched_files(&root.join("style"))?.iter().map(fs::read_to_string).collect();
    let style = site.add("berth.css", sheets?.join("\n").replace("inter.woff2", &font).as_bytes())?;
    let icon = site.add("icon.svg", &fs::read(watched(root.join("public/icon.svg")))?)?;

    let browser = if has_wasm_target()? {
        let module = compile_browser_half(&root, &out)?;
        let bound = bind(&module, &out.join("bindgen"))?;
        let wasm = site.add("berth.wasm", &fs::read(bound.join("berth_bg.wasm"))?)?;
        // The script starts itself, so that pages need no inline script for it.
        let mut script = fs::read_to_string(bound.join("berth.js"))?;
        writeln!(
            script,
            "__wbg_init({{ module_or_path: new URL({wasm:?}, import.meta.url) }})\
             .then(() => import(import.meta.url)).then(start);"
        )?;
        let script = site.add("berth.js", script.as_bytes())?;
        format!("Some(berth_app::BrowserHalf {{ script: {script:?}, wasm: {wasm:?} }})")
    } else {
        println!(
            "cargo::warning=This Rust has no {WASM_TARGET} target, so pages will be plain HTML forms. \
             For live pages run `rustup target add {WASM_TARGET}` and build again."
        );
        "None".to_owned()
    };

    let code = format!(
        "pub const ASSETS: Assets = Assets {{ style: {style:?}, icon: {icon:?}, font: {font:?}, browser: {browser} }};\n\
         static FILES: &[Asset] = &[{}];",
        site.entries
    );
    Ok(fs::write(out.join("assets.rs"), code)?)
}

/// The files to embed.
struct Site {
    folder: PathBuf,
    /// Rust source: one `Asset` for each file.
    entries: String,
}

impl Site {
    fn new(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(&folder)?;
        Ok(Self { folder, entries: String::new() })
    }

    /// Adds a file, and gives the name that it is served under, which changes with its content.
    fn add(&mut self, name: &str, content: &[u8]) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        content.hash(&mut hasher);
        let hashed = name.replacen('.', &format!("-{:016x}.", hasher.finish()), 1);
        let (plain, packed) = (self.folder.join(name), self.folder.join(format!("{name}.br")));
        // The best compression takes seconds, which no request can wait for, and no build should spend twice.
        if !packed.exists() || fs::read(&plain).ok().as_deref() != Some(content) {
            brotli::BrotliCompress(&mut &*content, &mut File::create(&packed)?, &BrotliEncoderParams::default())?;
            fs::write(&plain, content)?;
        }
        write!(
            self.entries,
            "Asset {{ name: {hashed:?}, plain: include_bytes!({plain:?}), brotli: include_bytes!({packed:?}) }},"
        )?;
        Ok(hashed)
    }
}

/// Has cargo run this script again when `path` changes.
fn watched(path: PathBuf) -> PathBuf {
    println!("cargo::rerun-if-changed={}", path.display());
    path
}

/// A folder's files, in the order of their names.
fn watched_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(watched(folder.to_owned()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

fn has_wasm_target() -> Result<bool> {
    let rustc = Command::new(env::var("RUSTC")?).args(["--print", "sysroot"]).output().context("running rustc")?;
    let targets = Path::new(String::from_utf8(rustc.stdout)?.trim()).join("lib/rustlib");
    let is_installed = targets.join(WASM_TARGET).is_dir();
    if !is_installed && targets.is_dir() {
        watched(targets);
    }
    Ok(is_installed)
}

fn compile_browser_half(root: &Path, out: &Path) -> Result<PathBuf> {
    for source in BROWSER_SOURCES {
        watched(root.join(source));
    }
    // The outer cargo holds the lock on its own folder. `out` is `<target>/<profile>/build/<package>/out`.
    let target_dir = out.ancestors().nth(4).unwrap_or(out).join("browser");
    let status = Command::new(env::var("CARGO")?)
        .current_dir(root)
        .args(["rustc", "--package", "berth-app", "--lib", "--crate-type", "cdylib"])
        .args(["--target", WASM_TARGET, "--profile", PROFILE, "--target-dir"])
        .arg(&target_dir)
        // These are meant for the server, and clippy's wrapper would rebuild what `cargo build` has built.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env("CARGO_BUILD_BUILD_DIR", &target_dir)
        .status()
        .context("running cargo")?;
    ensure!(status.success(), "the browser half did not build");
    Ok(target_dir.join(WASM_TARGET).join(PROFILE).join("berth_app.wasm"))
}

/// Writes the module and its JavaScript to `folder`, unless they are there from this very build of it.
fn bind(module: &Path, folder: &Path) -> Result<PathBuf> {
    let built = format!("{:?}", fs::metadata(module)?.modified()?);
    let stamp = folder.join("built");
    if !fs::read_to_string(&stamp).is_ok_and(|bound| bound == built) {
        Bindgen::new()
            .input_path(module)
            .out_name("berth")
            .web(true)?
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(folder)?;
        fs::write(stamp, built)?;
    }
    Ok(folder.to_owned())
}
