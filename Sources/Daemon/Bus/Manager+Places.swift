import DBus
import Nigh
import Presence

/// The methods for places.
extension Manager {
    func addPlaceMethods() {
        add(BusAPI.getPlaces) { [node] call, _ in call.reply(.list(node.places.all.map(\.fields))) }
        control(BusAPI.setPlace) { node, arguments throws(NighError) in
            let region = try arguments[1].region()
            guard let name = try arguments[0].name(as: "A place's name"), region != .all else {
                throw NighError(.invalidArgument, "A place needs a name, and a region with a UUID.")
            }
            let visibility = arguments[2].text == nil ? nil : try arguments[2].visibility()
            try node.setPlace(
                Place(name: name, region: region, visibility: visibility, notifies: arguments[3].bool == true))
        }
        control(BusAPI.removePlace) { node, arguments throws(NighError) in
            try node.removePlace(named: arguments[0].name(as: "A place's name") ?? "")
        }
    }

}
