"""What several sections may claim, decided from a Result by named thresholds. There are no words here."""
