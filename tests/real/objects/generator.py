"""Random objects: a valid sample with a few changes, each at any place that its type has."""

import base64
import copy
from collections import defaultdict

TEXTS = [
    *["", "a", "web", "other", "Bad_Name", "example.com/key", "a.example.com", "two words"],
    *["/data", "../up", "10.1.2.3", "10.1.0.0/16", "*", "x" * 64],
]
NUMBERS = [0, 1, 1, 2, 30, 80, 1000, 8080, 70000, -1]
SCALARS = {
    "bool": [True, False],
    "int32": NUMBERS,
    "int64": NUMBERS,
    "double": [0, 1, 2.5, -3],
    "bytes": [base64.b64encode(data).decode() for data in (b"", b"secret", b"{}")],
    "time": ["2024-05-06T07:08:09Z", "2024-05-06T09:08:09+02:00"],
    "micro_time": ["2024-05-06T07:08:09.123456Z"],
    "quantity": ["0", "1", 2, "0.5", "100m", "1024Mi", "1.5Gi", "1e3", "-1", "1GB"],
    "int_or_text": [0, 1, 8080, -1, "25%", "150%", "http", "Not A Port"],
    "any": [{"a": 1}, {}],
}
WRONG_TYPES = [7, "text", True, [], {}, 1.5]


def weight(value):
    """How many values it holds."""
    members = value.values() if isinstance(value, dict) else value
    return 1 + sum(map(weight, members)) if isinstance(value, dict | list) else 1


class Generator:
    def __init__(self, rng, samples):
        """`samples` are pairs of a type and a valid object."""
        self.rng = rng
        self.known = defaultdict(list)
        for type, sample in samples:
            self.learn(type, sample, "")

    def learn(self, type, value, name):
        """Notes which texts and keys the samples have in fields of each name."""
        if type.form == "text":
            self.known[name].append(value)
        elif type.form == "list":
            for item in value:
                self.learn(type.item, item, name)
        elif type.form == "map":
            self.known[f"{name} key"] += value
            for item in value.values():
                self.learn(type.item, item, name)
        elif type.form == "struct":
            for field in type.json_fields():
                if field.name in value:
                    self.learn(field.type, value[field.name], field.name)

    def text(self, name, values=()):
        usual = values or self.known[name]
        return self.rng.choice(usual if usual and self.rng.random() < 0.7 else TEXTS)

    def make(self, type, name, depth=0):
        rng = self.rng
        match type.form:
            case "text":
                return self.text(name, type.values)
            case "list":
                return [self.make(type.item, name, depth) for _ in range(rng.choice([1, 1, 2]))]
            case "map":
                return {self.text(f"{name} key"): self.make(type.item, name, depth)}
            case "choice":
                return self.make(rng.choice(type.fields).type, name, depth)
            case "struct":
                fields = self.fields_of(type)
                chance = min(0.5, 1.5 / (len(fields) or 1)) if depth < 3 else 0
                return {
                    field.name: self.make(field.type, field.name, depth + 1)
                    for field in fields
                    if rng.random() < (0.9 if field.required else chance)
                }
        return copy.deepcopy(rng.choice(SCALARS[type.form]))

    @staticmethod
    def fields_of(type):
        """Without the two that name a kind, which protobuf keeps outside the object."""
        return [field for field in type.json_fields() if field.number]

    def change(self, type, value, name="", as_json=False):
        """Returns the value with one part set, removed or repeated. In JSON, the part may also get
        a wrong type or an unknown field."""
        rng = self.rng
        if type.form == "struct" and isinstance(value, dict) and self.fields_of(type):
            fields = self.fields_of(type)
            # Most of an object is deep down, so go there more often.
            present = [field for field in fields if field.name in value]
            weights = [weight(value[field.name]) ** 0.5 for field in present]
            (field,) = rng.choices(present, weights) if present else fields[:1]
            if not present or rng.random() < (0.3 if name else 0.1):
                field = rng.choice(fields)
            if as_json and rng.random() < 0.01:
                value[rng.choice([field.name, "unknown"])] = copy.copy(rng.choice(WRONG_TYPES))
            elif field.name not in value:
                value[field.name] = self.make(field.type, field.name)
            elif rng.random() < (0.1 if name else 0.03):
                del value[field.name]
            else:
                value[field.name] = self.change(field.type, value[field.name], field.name, as_json)
        elif type.form == "list" and isinstance(value, list) and value:
            index, roll = rng.randrange(len(value)), rng.random()
            if roll < 0.75:
                value[index] = self.change(type.item, value[index], name, as_json)
            else:
                fresh = self.make(type.item, name)
                value.append(fresh if roll < 0.92 else copy.deepcopy(value[index]))
        elif type.form == "map" and isinstance(value, dict) and value:
            key = rng.choice(list(value))
            if rng.random() < 0.5:
                value[key] = self.change(type.item, value[key], name, as_json)
            else:
                value |= self.make(type, name)
        else:
            return self.make(type, name)
        return value
