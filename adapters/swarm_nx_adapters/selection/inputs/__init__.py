"""The inputs that only selection takes. A saved model reads new compounds with them too."""
