"""The few shapes that a view is made of."""

Block = object
