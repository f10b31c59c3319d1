"""What every chart is drawn on and with."""
