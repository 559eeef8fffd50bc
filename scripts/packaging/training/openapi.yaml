openapi: 3.0.3
info: { title: Orders, version: "1" }
paths:
  /orders:
    post:
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/Order" } } }
      responses:
        "201":
          description: The new order
          content: { application/json: { schema: { $ref: "#/components/schemas/Order" } } }
  /orders/{id}:
    get:
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer } }
        - { name: expand, in: query, schema: { type: boolean } }
      responses:
        "200":
          description: The order
          content: { application/json: { schema: { $ref: "#/components/schemas/Order" } } }
components:
  schemas:
    Order:
      type: object
      required: [id, state, lines]
      properties:
        id: { type: integer, format: int64, minimum: 1 }
        state: { type: string, enum: [open, paid] }
        buyer: { type: string, format: email }
        created: { type: string, format: date-time }
        note: { type: string, nullable: true, maxLength: 200 }
        lines:
          type: array
          items:
            type: object
            additionalProperties: false
            properties:
              sku: { type: string, pattern: "^[a-z]+-[0-9]+$" }
              price: { type: number }
              gift: { type: boolean }
