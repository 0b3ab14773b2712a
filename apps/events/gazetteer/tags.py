"""From OpenStreetMap's tags to the ontology's place types."""

from collections.abc import Mapping

# Entries read "values: type". Keys are tried in order; "*" is any other value, and a bare value is its own type.
_RULES = {
    "amenity": """
        atm; bank; cafe; casino; cinema; clinic; community_centre; courthouse; dentist; embassy; ferry_terminal;
        fire_station; hospital; library; parking; pharmacy; police; post_office; restaurant; school; theatre;
        university; veterinary; bus_station; ice_cream internet_cafe: cafe; bar pub biergarten: bar;
        fast_food: takeaway; food_court: restaurant; marketplace: market; doctors: doctor; nursing_home: care_home;
        kindergarten music_school language_school driving_school: school; college: university;
        bureau_de_change: finance; arts_centre: art_gallery; nightclub: night_club; gambling: casino;
        concert_hall music_venue events_venue conference_centre: theatre; planetarium: museum;
        public_bath: swimming_pool; social_centre: community_centre; social_facility: social_services;
        townhall: town_hall; grave_yard: cemetery; crematorium funeral_hall: funeral_home; fuel: fuel_station;
        taxi: taxi_stand; car_wash: car_repair; place_of_worship monastery: worship
    """,
    "healthcare": """
        clinic; dentist; doctor; hospital; pharmacy; physiotherapist; optometrist: optician; centre: clinic; *: health
    """,
    "shop": """
        bakery; beauty: beauty_salon; butcher; car_repair; department_store; florist; garden_centre; greengrocer;
        hairdresser; laundry; newsagent; optician; supermarket; pastry confectionery: bakery; farm: greengrocer;
        convenience general: convenience_store; kiosk tobacco: newsagent; books stationery: book_store;
        clothes boutique fashion: clothing_store; shoes: shoe_store; mall: shopping_mall; pet: pet_store;
        electronics computer mobile_phone hifi: electronics_store; furniture interior_decoration bed: furniture_store;
        hardware doityourself: hardware_store; cosmetics massage: beauty_salon; dry_cleaning: laundry;
        deli cheese seafood alcohol wine beverages chocolate tea coffee health_food: food; tyres: car_repair;
        hearing_aids medical_supply: health; funeral_directors: funeral_home; bookmaker lottery: casino;
        vacant no: ; *: store
    """,
    "tourism": """
        aquarium; guest_house; hotel; museum; zoo; motel: hotel; hostel apartment chalet: guest_house;
        camp_site caravan_site: campsite; gallery: art_gallery; theme_park: amusement_park;
        attraction viewpoint: landmark; picnic_site: countryside
    """,
    "leisure": """
        bowling_alley; garden; golf_course; park; playground; stadium; swimming_pool; water_park sauna: swimming_pool;
        sports_centre fitness_centre sports_hall ice_rink dance: gym; pitch: stadium; miniature_golf: golf_course;
        nature_reserve: countryside; dog_park common: park; beach_resort: beach; marina: landmark
    """,
    "historic": "castle manor monument ruins fort palace archaeological_site: landmark",
    "office": """
        lawyer; notary: lawyer; insurance: insurance_agency; diplomatic: embassy; government: public_service
    """,
    "railway": "station halt: train_station; tram_stop",
    "aeroway": "aerodrome terminal: airport",
    "highway": "bus_stop: bus_station",
    "landuse": "cemetery; allotments: allotment; recreation_ground village_green: park; forest: countryside",
    "natural": "beach; wood: countryside",
}
# (type, key) -> a narrower type for each of that key's values.
_NARROWER = {
    ("worship", "religion"): {
        "christian": "church",
        "muslim": "mosque",
        "jewish": "synagogue",
        "sikh": "gurdwara",
        "hindu": "temple",
        "buddhist": "temple",
        "shinto": "temple",
    },
    ("train_station", "station"): {"subway": "subway_station"},
    ("social_services", "social_facility"): {
        "nursing_home": "care_home",
        "assisted_living": "care_home",
        "group_home": "care_home",
        "day_care": "day_centre",
    },
}


def _table(rules: str) -> dict[str, str]:
    entries = (entry.partition(":") for entry in rules.split(";"))
    return {value: kind.strip() if colon else value for values, colon, kind in entries for value in values.split()}


TYPES_BY_TAG = {key: _table(rules) for key, rules in _RULES.items()}


def place_type_of(tags: Mapping[str, str]) -> str:
    """The empty string for things that nobody visits, such as a bench or a street."""
    for key, types in TYPES_BY_TAG.items():
        if key in tags and (kind := types.get(tags[key].split(";")[0], types.get("*", ""))):
            narrower = (table.get(tags.get(by, "")) for (wide, by), table in _NARROWER.items() if wide == kind)
            return next(narrower, None) or kind
    return ""
