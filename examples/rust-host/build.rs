//! Compiles the amalgamation in vendor/reheat into a static library, and links it.
use std::{env, error::Error, fs, path::PathBuf, process::Command};

fn run(command: &mut Command) -> Result<(), Box<dyn Error>> {
    if !command.status()?.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let compiler = env::var("CC").unwrap_or_else(|_| "cc".into());
    let optimization = format!("-O{}", env::var("OPT_LEVEL")?);

    let mut archiver = Command::new("ar");
    archiver.arg("crs").arg(out_dir.join("libqjs.a"));
    for entry in fs::read_dir("vendor/reheat").map_err(|error| format!("vendor/reheat: {error}"))? {
        let entry = entry?;
        if entry.path().extension() == Some("c".as_ref()) {
            let object = out_dir.join(entry.file_name()).with_extension("o");
            let mut compile = Command::new(&compiler);
            compile.args([&optimization, "-fPIC", "-c", "-o"]);
            run(compile.arg(&object).arg(entry.path()))?;
            archiver.arg(object);
        }
    }
    run(&mut archiver)?;

    println!("cargo:rustc-link-search=native={}", out_dir.display());
    println!("cargo:rustc-link-lib=static=qjs");
    println!("cargo:rerun-if-changed=vendor/reheat");
    Ok(())
}
