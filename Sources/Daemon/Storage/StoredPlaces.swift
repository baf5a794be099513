import INI
import Nigh
import Presence

/// The user's places. Each is a `Place` line with its name in base 64, a `Region` line, and perhaps more.
package struct StoredPlaces: StoredFormat {
    package static let fileName = "places"

    package var places: [Place] = []

    package init() {}

    package init(entries: [INIFile.Entry], file: String) throws(INIError) {
        var name: String?
        for entry in entries {
            switch (entry.key, name.take()) {
            case ("Place", nil): name = try entry.base64Text()
            case ("Region", let name?): places.append(Place(name: name, region: try entry.region()))
            case ("Visibility", nil) where !places.isEmpty:
                places[places.count - 1].visibility = try entry.choice() as Visibility
            case ("Notify", nil) where !places.isEmpty: places[places.count - 1].notifies = try entry.flag()
            default: throw entry.error("this line is not expected")
            }
        }
    }

    package var entries: [(key: String, value: String)] {
        places.flatMap { place -> [(String, String?)] in
            [
                ("Place", place.name.base64), ("Region", place.region), ("Visibility", place.visibility?.rawValue),
                ("Notify", place.notifies ? "yes" : nil),
            ]
        }.thoseWithValues
    }
}
