"""Maps of the places of the taxa. Nothing is fetched from the network."""
