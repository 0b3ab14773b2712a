"""Runs in the peers' own environment: `python stay_peers.py trackintel|infostop|infostop-step FILE`."""

import sys
import time

import numpy as np
import pandas as pd


def trackintel(path: str) -> None:
    """At the settings that score best on the labelled traces."""
    import geopandas
    from trackintel import Positionfixes

    table = pd.read_csv(path)
    columns = {"tracked_at": pd.to_datetime(table["time"], utc=True), "user_id": 0}
    points = geopandas.points_from_xy(table["lon"], table["lat"])
    fixes = Positionfixes(geopandas.GeoDataFrame(columns, geometry=points, crs="EPSG:4326"))
    _, stays = fixes.generate_staypoints(dist_threshold=100, time_threshold=7, gap_threshold=1440, include_last=True)
    print(len(stays))


def infostop(path: str, *, whole: bool) -> None:
    """Prints CPU seconds at its defaults: of its public call, which also labels places, or of its C++ stay step."""
    from infostop.models import Infostop, cpputils

    table = pd.read_csv(path)
    time_s = (pd.to_datetime(table["time"], utc=True) - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
    rows = np.column_stack((table["lat"], table["lon"], time_s))
    began = time.process_time()
    if whole:
        Infostop().fit_predict(rows)
    else:
        cpputils.get_stationary_events(rows, 10, 2, 300, 86400, "haversine")
    print(time.process_time() - began)


if __name__ == "__main__":
    if sys.argv[1] == "trackintel":
        trackintel(sys.argv[2])
    else:
        infostop(sys.argv[2], whole=sys.argv[1] == "infostop")
