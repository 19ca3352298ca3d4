"""What the unattended loop remembers between turns."""

from sqlalchemy import JSON, Text

from afterwit.store.schema.columns import key, required, scoped

bookmarks = scoped("bookmarks", key("name", Text), required("value", JSON))
