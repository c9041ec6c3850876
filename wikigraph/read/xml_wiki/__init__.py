"""From the links that were scanned in XML dumps to a resolved wiki."""
