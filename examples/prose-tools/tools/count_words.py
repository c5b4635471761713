import json
import sys

with open(json.load(sys.stdin)["path"], encoding="utf-8") as draft:
    json.dump({"words": len(draft.read().split())}, sys.stdout)
