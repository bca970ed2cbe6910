openapi: 3.0.3
info: { title: records, version: "1" }
paths:
  /add:
    post:
      operationId: add
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Draft" } } }
      responses:
        "200":
          description: The new record.
          content: { application/json: { schema: { $ref: "#/components/schemas/Record" } } }
  /list:
    post:
      operationId: list
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Page" } } }
      responses:
        "200":
          description: The first records.
          content: { application/json: { schema: { $ref: "#/components/schemas/Batch" } } }
  /import:
    post:
      operationId: import
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Batch" } } }
      responses:
        "200":
          description: How many records came in.
          content: { application/json: { schema: { $ref: "#/components/schemas/Count" } } }
components:
  schemas:
    Record:
      type: object
      required: [id, title, done, priority, score, tags]
      properties:
        id: { type: integer }
        title: { type: string, minLength: 1, maxLength: 200 }
        done: { type: boolean }
        priority: { type: integer, minimum: 0, maximum: 5 }
        score: { type: number, format: double }
        tags: { type: array, items: { type: string } }
    Draft:
      type: object
      required: [title, priority, tags]
      properties:
        title: { type: string, minLength: 1, maxLength: 200 }
        priority: { type: integer, minimum: 0, maximum: 5 }
        tags: { type: array, items: { type: string } }
    Page:
      type: object
      required: [limit]
      properties:
        limit: { type: integer, minimum: 1 }
    Batch:
      type: object
      required: [items]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Record" } }
    Count:
      type: object
      required: [count]
      properties:
        count: { type: integer }
