// swift-tools-version: 6.2
import PackageDescription

let strict: [SwiftSetting] = [.treatAllWarnings(as: .error)]

func module(_ name: String, _ dependencies: [Target.Dependency] = [], embedding files: [String] = []) -> Target {
    .target(name: name, dependencies: dependencies, resources: files.map { .embedInCode($0) }, swiftSettings: strict)
}

func program(_ name: String, _ dependencies: [Target.Dependency], path: String? = nil) -> Target {
    .executableTarget(name: name, dependencies: dependencies, path: path, swiftSettings: strict)
}

func library(_ name: String, pkgConfig: String? = nil, debian: String) -> Target {
    .systemLibrary(name: name, pkgConfig: pkgConfig, providers: [.apt([debian])])
}

func tests(_ name: String, _ dependencies: [Target.Dependency]) -> Target {
    .testTarget(name: name, dependencies: dependencies, swiftSettings: strict)
}

let package = Package(
    name: "Nigh",
    products: [
        .library(name: "Nigh", targets: ["Nigh"]),
        .executable(name: "nighd", targets: ["nighd"]),
        .executable(name: "nighctl", targets: ["nighctl"]),
        .executable(name: "nigh-sim", targets: ["nigh-sim"]),
    ],
    targets: [
        // Floor 4: entry points.
        program("nighd", ["Daemon", "Linux"]),
        program("nighctl", ["Commands", "Linux"]),
        program("nigh-sim", ["Linux", "Simulator"]),

        // Floor 3: what each entry point runs.
        module("Daemon", ["Arguments", "BlueZ", "DBus", "INI", "Identity", "Linux", "Nigh", "Presence", "Systemd"]),
        module(
            "Commands",
            [
                "Agent", "Arguments", "Attendance", "BlueZ", "Board", "Chat", "Curses", "DBus", "Identity", "Linux",
                "MQTT", "Nigh", "Presence", "Rosters", "Systemd", "Toss", "Traces",
            ]),
        module(
            "Simulator",
            ["Arguments", "BlueZ", "Chat", "DBus", "Identity", "Linux", "Nigh", "Presence", "Systemd", "Toss"]),

        // Floor 3: applications. They reach the daemon only through Nigh, as any other program would.
        module("Agent", ["DBus", "JSON", "Linux", "Nigh", "Presence", "Systemd"]),
        module("Attendance", ["JSON", "Linux", "Nigh", "Presence", "Rosters"]),
        module(
            "Board",
            ["GLib", "HTTP", "INI", "Identity", "JSON", "Linux", "MQTT", "Nigh", "Presence", "Rosters", "Systemd"],
            embedding: ["Page/index.html", "Page/board.css", "Page/board.js"]),
        module("Chat", ["Identity", "JSON", "Linux", "MQTT", "Nigh", "Presence"]),
        module("Toss", ["Presence"]),

        // Floor 2: the two buses' vocabularies, and users' CSV files.
        module("Nigh", ["DBus", "Linux", "Presence", "Systemd"]),
        module("BlueZ", ["DBus", "INI", "Linux", "Presence", "Systemd"]),
        module("Traces", ["CSV", "Presence"]),
        module("Rosters", ["CSV", "GLib", "Linux", "Presence"]),

        // Floor 1: the core, cryptography, and the wrappers that alone touch C.
        module("Presence"),
        module("Identity", ["CSodium", "Presence"]),
        module("DBus", ["CDBus", "Linux", "Systemd"]),
        module("Systemd", ["CSystemd", "Linux"]),
        module("Linux"),
        module("Arguments"),
        module("INI", ["CIni", "Presence"]),
        module("CSV", ["CCSV"]),
        module("JSON", ["Linux"]),
        module("MQTT", ["CMosquitto", "Linux"]),
        module("HTTP", ["CMicroHTTP", "Linux", "Systemd"]),
        module("GLib", ["CGLib"]),
        module("Curses", ["CCurses", "Linux"]),

        tests("PresenceTests", ["Presence", "Simulator"]),
        tests("IdentityTests", ["Identity", "Presence"]),
        tests("AgentTests", ["Agent", "Nigh"]),
        tests(
            "AppTests",
            ["Attendance", "Board", "Chat", "GLib", "Identity", "Nigh", "Presence", "Rosters", "Simulator", "Toss"]),
        tests("TracesTests", ["Presence", "Simulator", "Traces"]),
        tests("DaemonTests", ["BlueZ", "Daemon", "Fuzzing", "INI", "Identity", "Linux", "Nigh", "Presence"]),
        tests(
            "BusTests",
            [
                "BlueZ", "Chat", "DBus", "Identity", "Linux", "MQTT", "Nigh", "Presence", "Simulator", "Systemd",
                "nighctl", "nighd",
                "nigh-sim",
            ]),
        .target(
            name: "Fuzzing",
            dependencies: ["BlueZ", "DBus", "Daemon", "INI", "Identity", "Nigh", "Presence", "Rosters"],
            path: "Tests/Fuzz/Targets", swiftSettings: strict),

        library("CDBus", pkgConfig: "dbus-1", debian: "libdbus-1-dev"),
        library("CSystemd", pkgConfig: "libsystemd", debian: "libsystemd-dev"),
        library("CSodium", pkgConfig: "libsodium", debian: "libsodium-dev"),
        library("CIni", pkgConfig: "inih", debian: "libinih-dev"),
        library("CCSV", debian: "libcsv-dev"),
        library("CMosquitto", debian: "libmosquitto-dev"),
        library("CMicroHTTP", debian: "libmicrohttpd-dev"),
        library("CGLib", pkgConfig: "glib-2.0", debian: "libglib2.0-dev"),
        library("CCurses", debian: "libncurses-dev"),
    ]
)

// It needs libFuzzer, so it links only in the build that Tests/Fuzz/run.sh makes.
if Context.environment["NIGH_FUZZ"] != nil {
    package.targets.append(program("nigh-fuzz", ["Fuzzing"], path: "Tests/Fuzz/Entry"))
}
