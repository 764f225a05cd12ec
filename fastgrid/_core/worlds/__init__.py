"""What a node is, its successors and its way back."""
