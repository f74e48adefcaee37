resource "aws_s3_bucket" "x" { bucket = "demo-bucket" }
resource "aws_s3_bucket_object" "x" {
  bucket  = aws_s3_bucket.x.id
  key     = "demo-object"
  content = "hello"
}
