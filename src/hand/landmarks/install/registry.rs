//! Downloading a package from the npm registry that the user has chosen.

use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use ureq::tls::{RootCerts, TlsConfig};

/// npm's own default.
const PUBLIC_REGISTRY: &str = "https://registry.npmjs.org";

/// Streams the tarball of a scoped package.
pub fn tarball(package: &str, version: &str) -> io::Result<impl Read> {
    let (scope, name) = package.split_once('/').expect("the package has a scope");
    let registry = setting(&format!("{scope}:registry")).or_else(|| setting("registry"));
    let registry = registry.as_deref().unwrap_or(PUBLIC_REGISTRY).trim_end_matches('/');
    let agent = ureq::Agent::config_builder()
        // A company's registry or proxy is trusted through the system's certificates.
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_connect(Some(Duration::from_secs(20)))
        .timeout_global(Some(Duration::from_secs(600)))
        .build()
        .new_agent();
    let response =
        agent.get(format!("{registry}/{package}/-/{name}-{version}.tgz")).call().map_err(ureq::Error::into_io)?;
    Ok(response.into_body().into_reader())
}

/// An npm setting, looked up in npm's order: the environment, the project's file, the user's file.
fn setting(key: &str) -> Option<String> {
    let user_file = variable("userconfig").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".npmrc")));
    let mut files = [Some(PathBuf::from(".npmrc")), user_file].into_iter().flatten();
    variable(key).or_else(|| files.find_map(|file| value_in(&fs::read_to_string(file).ok()?, key)))
}

fn variable(key: &str) -> Option<String> {
    let name = format!("npm_config_{key}");
    env::var(&name).or_else(|_| env::var(name.to_uppercase())).ok().filter(|value| !value.is_empty())
}

fn value_in(npmrc: &str, key: &str) -> Option<String> {
    let (_, value) = npmrc.lines().filter_map(|line| line.split_once('=')).rfind(|(name, _)| name.trim() == key)?;
    Some(value.trim().trim_matches(['"', '\'']).to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_last_uncommented_setting_wins() {
        let npmrc = "registry=first\r\n registry = \"second\"\r\n; registry=third\n@x:registry=fourth\n";
        assert_eq!(super::value_in(npmrc, "registry").as_deref(), Some("second"));
        assert_eq!(super::value_in(npmrc, "@y:registry"), None);
    }
}
