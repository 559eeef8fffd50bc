"""An API whose habits are not the planner's, which is correct until one of its faults is switched on.

It has a Swagger 2.0 description, a form, ids that are strings, an envelope with a name of its own, creation that
answers 200, creation at a thing's own path, a reference in a body, and an action that works once.
"""

import json
import secrets
from urllib.parse import parse_qsl

from support.planner_api import Json, Reply, Request, fits


def record(**properties: Json) -> Json:
    return {"type": "object", "required": list(properties), "properties": properties}


DIGIT = {"type": "integer", "minimum": 1, "maximum": 9}
ORDER = record(customerId={"type": "integer"}, quantity=DIGIT)
PAYMENT = record(tip=DIGIT)
NOTE = record(text={"type": "string"})
SWITCH = record(on={"type": "boolean"})
CUSTOMER_FORM = [
    {"name": "label", "in": "formData", "type": "string", "required": True},
    {"name": "age", "in": "formData", "type": "integer", "minimum": 0, "maximum": 120},
]


def operation(body: Json = None, **more: Json) -> Json:
    parameters = [{"name": "body", "in": "body", "required": True, "schema": body}] if body else []
    return {"parameters": parameters, "responses": {"default": {}}} | more


def under(name: str, of_type: str, **operations: Json) -> Json:
    return {"parameters": [{"name": name, "in": "path", "required": True, "type": of_type}], **operations}


READ_AND_DELETE = {"get": operation(), "delete": operation()}
DESCRIPTION = {
    "swagger": "2.0",
    "paths": {
        "/customer": {
            "get": operation(),
            "post": operation(parameters=CUSTOMER_FORM, consumes=["application/x-www-form-urlencoded"]),
        },
        "/customer/{customerId}": under("customerId", "integer", **READ_AND_DELETE),
        "/orders": {"post": operation(ORDER)},
        "/orders/{orderId}": under("orderId", "string", **READ_AND_DELETE),
        "/orders/{orderId}/pay": under("orderId", "string", post=operation(PAYMENT)),
        "/notes": {"post": operation(NOTE)},
        "/notes/{id}": under("id", "string", **READ_AND_DELETE),
        "/flags/{key}": under("key", "string", put=operation(SWITCH), **READ_AND_DELETE),
        "/valves/{name}": under("name", "string", post=operation(SWITCH), **READ_AND_DELETE),
    },
}


def wrapped(value: Json, status: int = 200) -> Reply:
    return status, {"code": 0, "response": value}


class Shop:
    """The rows, by path. One of each kind is there from the start."""

    def __init__(self, fault: str = "") -> None:
        self.fault = fault
        self.rows: dict[str, Json] = {
            "/customer/1": {"id": 1, "label": "old"},
            "/orders/1": {"orderId": "1"},
            "/notes/1": {"id": "1", "text": "text"},
            "/flags/text": {"on": True},
            "/valves/text": {"on": True},
        }
        self.last_customer = 1

    def __call__(self, request: Request) -> Reply:
        path = request.target
        if path == "/customer":
            return self.add_customer(request) if request.method == "POST" else self.list_customers()
        if request.method in ("POST", "PUT"):
            try:
                return self.write(path, json.loads(request.body))
            except ValueError:
                return 400, None
        if path not in self.rows:
            return 404, None
        if request.method == "DELETE" and self.fault != "deleted":
            return wrapped(self.rows.pop(path))
        return wrapped(self.rows[path])

    def list_customers(self) -> Reply:
        return wrapped({"items": [row for row in self.rows.values() if "label" in row]})

    def add_customer(self, request: Request) -> Reply:
        form = dict(parse_qsl(request.body.decode(), keep_blank_values=True))
        age = form.get("age", "1")
        if "label" not in form or not (age.isascii() and age.isdigit() and int(age) <= 120):
            return 400, None
        if self.fault == "form_bound" and age == "120":
            return 500, None
        self.last_customer += 1
        row = self.rows[f"/customer/{self.last_customer}"] = {"id": self.last_customer, **form}
        return wrapped(row)

    def write(self, path: str, body: Json) -> Reply:
        if path == "/orders":
            return self.add_order(body) if fits(body, ORDER) else (400, None)
        if path == "/notes":
            return self.add_note(body["text"]) if fits(body, NOTE) else (400, None)
        if path.endswith("/pay"):
            return self.pay(path.removesuffix("/pay"), body["tip"]) if fits(body, PAYMENT) else (400, None)
        if not fits(body, SWITCH):
            return 400, None
        if self.fault != "lost_flag":
            self.rows[path] = body
        return wrapped(body)

    def add_order(self, body: Json) -> Reply:
        if f"/customer/{body['customerId']}" not in self.rows:
            return (500 if self.fault == "absent_reference" else 404), None
        row = {"orderId": secrets.token_hex(6)}
        self.rows[f"/orders/{row['orderId']}"] = row
        return wrapped(row, 201)

    def add_note(self, text: str) -> Reply:
        """The text of the first note finds that note, and makes no other."""
        if text == "text":
            return 200, {"id": "1"}
        name = secrets.token_hex(6)
        if self.fault != "lost_note":
            self.rows[f"/notes/{name}"] = {"id": name, "text": text}
        return 200, {"id": name}

    def pay(self, path: str, tip: int) -> Reply:
        if path not in self.rows:
            return 404, None
        if "tip" in self.rows[path]:
            return (500 if self.fault == "second_action" else 409), None
        if self.fault == "action_bound" and tip == 9:
            return 500, None
        self.rows[path]["tip"] = tip
        return wrapped(self.rows[path])
